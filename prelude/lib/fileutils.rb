# The `fileutils` library. CRuby's builds part of itself with `eval` as it loads.
require_relative "etc"
require_relative "fileutils/tree"
require_relative "fileutils/permissions"

module FileUtils
  module_function

  def pwd = Dir.pwd

  def cd(folder, verbose: nil, &block)
    __say("cd #{folder}") if verbose
    result = Dir.chdir(folder, &block)
    __say("cd -") if verbose && block
    result
  end

  def uptodate?(target, sources)
    return false unless File.exist?(target)

    made = File.mtime(target)
    sources.all? { |source| !File.exist?(source) || made > File.mtime(source) }
  end

  def mkdir(list, mode: nil, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("mkdir #{format("-m %03o ", mode) if mode}#{paths.join(" ")}") if verbose
    paths.each { |path| Internal::Tree.make_folder(path, mode) } unless noop
  end

  def mkdir_p(list, mode: nil, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("mkdir -p #{format("-m %03o ", mode) if mode}#{paths.join(" ")}") if verbose
    noop ? paths : paths.each { |path| Dir.__make_path(path, mode) }
  end

  def rmdir(list, parents: nil, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("rmdir #{"-p " if parents}#{paths.join(" ")}") if verbose
    paths.each { |path| Internal::Tree.remove_folder(path, parents) } unless noop
  end

  def ln(sources, target, force: nil, noop: nil, verbose: nil)
    __say("ln#{" -f" if force} #{[sources, target].join(" ")}") if verbose
    return if noop

    Internal::Tree.pair(sources, target) do |from, to|
      FileUtils.remove_file(to, true) if force
      File.link(from, to)
    end
  end

  def ln_s(sources, target, force: nil, relative: false, target_directory: true, noop: nil, verbose: nil)
    Primitive.unsupported("`FileUtils.ln_s` with `relative:`") if relative
    __say("ln -s#{"f" if force}#{"T" unless target_directory} #{[sources, target].join(" ")}") if verbose
    return if noop

    Internal::Tree.pair(sources, target, target_directory) do |from, to|
      FileUtils.remove_file(to, true) if force
      File.symlink(from, to)
    end
  end

  def ln_sf(sources, target, noop: nil, verbose: nil) = ln_s(sources, target, force: true, noop:, verbose:)

  def cp_lr(sources, target, noop: nil, verbose: nil, dereference_root: true, remove_destination: false)
    __say("cp -lr#{" --remove-destination" if remove_destination} #{[sources, target].join(" ")}") if verbose
    return if noop

    Internal::Tree.pair_distinct(sources, target) { |from, to| link_entry(from, to, dereference_root, remove_destination) }
  end

  def link_entry(source, target, dereference_root = false, remove_destination = false)
    Internal::Tree.link(File.path(source), File.path(target), dereference_root, remove_destination)
  end

  def cp(sources, target, preserve: nil, noop: nil, verbose: nil)
    __say("cp#{" -p" if preserve} #{[sources, target].join(" ")}") if verbose
    Internal::Tree.pair_distinct(sources, target) { |from, to| copy_file(from, to, preserve) } unless noop
  end

  def cp_r(sources, target, preserve: nil, noop: nil, verbose: nil, dereference_root: true, remove_destination: nil)
    __say("cp -r#{"p" if preserve}#{" --remove-destination" if remove_destination} #{[sources, target].join(" ")}") if verbose
    return if noop

    Internal::Tree.pair_distinct(sources, target) do |from, to|
      copy_entry(from, to, preserve, dereference_root, remove_destination)
    end
  end

  def copy_entry(source, target, preserve = false, dereference_root = false, remove_destination = false)
    Internal::Tree.copy(dereference_root ? File.realpath(source) : File.path(source), File.path(target), preserve, remove_destination)
  end

  def copy_file(source, target, preserve = false, dereference = true)
    Internal::Tree.copy_bytes(source, target)
    Internal::Tree.copy_status(dereference ? File.stat(source) : File.lstat(source), target) if preserve
  end

  def copy_stream(source, target) = IO.copy_stream(source, target)

  def mv(sources, target, force: nil, noop: nil, verbose: nil, secure: nil)
    Primitive.unsupported("`FileUtils.mv` with `secure:`") if secure
    __say("mv#{" -f" if force} #{[sources, target].join(" ")}") if verbose
    return if noop

    Internal::Tree.pair_distinct(sources, target) do |from, to|
      Internal::Tree.move(from, to, force)
    rescue SystemCallError => e
      e.__throw unless force
    end
  end

  def rm(list, force: nil, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("rm#{" -f" if force} #{paths.join(" ")}") if verbose
    paths.each { |path| remove_file(path, force) } unless noop
  end

  def rm_f(list, noop: nil, verbose: nil) = rm(list, force: true, noop:, verbose:)

  def rm_r(list, force: nil, noop: nil, verbose: nil, secure: nil)
    paths = Internal::Tree.paths(list)
    __say("rm -r#{"f" if force} #{paths.join(" ")}") if verbose
    paths.each { |path| secure ? remove_entry_secure(path, force) : remove_entry(path, force) } unless noop
  end

  def rm_rf(list, noop: nil, verbose: nil, secure: nil) = rm_r(list, force: true, noop:, verbose:, secure:)
  def remove_file(path, force = false) = Internal::Tree.forgiving(force) { File.unlink(path) }
  def remove_entry(path, force = false) = Internal::Tree.forgiving(force) { Internal::Tree.remove(File.path(path), force) }

  def remove_entry_secure(path, force = false)
    Internal::Tree.forgiving(force) { Internal::Tree.remove_securely(File.path(path), force) }
  end

  def remove_dir(path, force = false)
    Errno::ENOTDIR.__fail(20, File.path(path), nil) unless force || File.directory?(path)
    remove_entry(path, force)
  end

  def compare_file(first, second)
    return false unless File.size(first) == File.size(second)

    File.open(first, "rb") { |one| File.open(second, "rb") { |other| compare_stream(one, other) } }
  end

  def compare_stream(first, second)
    while (piece = first.__send__(:read, 4096)) == second.__send__(:read, 4096)
      return true unless piece
    end
    false
  end

  def install(sources, target, mode: nil, owner: nil, group: nil, preserve: nil, noop: nil, verbose: nil)
    if verbose
      options = [("-p" if preserve), ("-m #{Internal::Permissions.text(mode)}" if mode), ("-o #{owner}" if owner), ("-g #{group}" if group)]
      __say(["install -c", options.compact, sources, target].flatten.join(" "))
    end
    return if noop

    user_id = Internal::Permissions.user_id(owner)
    group_id = Internal::Permissions.group_id(group)
    Internal::Tree.pair_distinct(sources, target) do |from, to|
      status = File.stat(from)
      next if File.exist?(to) && compare_file(from, to)

      remove_file(to, true)
      Dir.__make_path(to.end_with?("/") ? to : File.expand_path("..", to), nil)
      copy_file(from, to.end_with?("/") ? to + File.basename(from) : to)
      File.utime(status.atime, status.mtime, to) if preserve
      File.chmod(Internal::Permissions.bits(mode) { status }, to) if mode
      File.chown(user_id, group_id, to) if user_id || group_id
    end
  end

  def chmod(mode, list, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("chmod #{Internal::Permissions.text(mode)} #{paths.join(" ")}") if verbose
    paths.each { |path| Internal::Permissions.set_mode(path, mode) } unless noop
  end

  def chmod_R(mode, list, noop: nil, verbose: nil, force: nil)
    paths = Internal::Tree.paths(list)
    __say("chmod -R#{"f" if force} #{Internal::Permissions.text(mode)} #{paths.join(" ")}") if verbose
    Internal::Tree.each_within(paths, force) { |path| Internal::Permissions.set_mode(path, mode) } unless noop
  end

  def chown(user, group, list, noop: nil, verbose: nil)
    paths = Internal::Tree.paths(list)
    __say("chown #{Internal::Permissions.owner_text(user, group)} #{paths.join(" ")}") if verbose
    return if noop

    user_id = Internal::Permissions.user_id(user)
    group_id = Internal::Permissions.group_id(group)
    paths.each { |path| File.lchown(user_id, group_id, path) }
  end

  def chown_R(user, group, list, noop: nil, verbose: nil, force: nil)
    paths = Internal::Tree.paths(list)
    __say("chown -R#{"f" if force} #{Internal::Permissions.owner_text(user, group)} #{paths.join(" ")}") if verbose
    return if noop

    user_id = Internal::Permissions.user_id(user)
    group_id = Internal::Permissions.group_id(group)
    Internal::Tree.each_within(paths, force) { |path| File.lchown(user_id, group_id, path) }
  end

  def touch(list, noop: nil, verbose: nil, mtime: nil, nocreate: nil)
    paths = Internal::Tree.paths(list)
    __say("touch #{"-c " if nocreate}#{mtime&.strftime("-t %Y%m%d%H%M.%S ")}#{paths.join(" ")}") if verbose
    return if noop

    paths.each do |path|
      File.new(path, "a").close unless nocreate || File.exist?(path)
      File.utime(mtime, mtime, path)
    end
  end

  # Programs such as Rake set these two variables.
  def __say(command)
    Internal::Printer.puts(instance_variable_get(:@fileutils_output) || $output, "#{instance_variable_get(:@fileutils_label)}#{command}")
  end

  alias getwd pwd
  alias chdir cd
  alias mkpath mkdir_p
  alias makedirs mkdir_p
  alias link ln
  alias symlink ln_s
  alias copy cp
  alias move mv
  alias remove rm
  alias safe_unlink rm_f
  alias rmtree rm_rf
  alias identical? compare_file
  alias cmp compare_file
  module_function :getwd, :chdir, :mkpath, :makedirs, :link, :symlink, :copy, :move, :remove, :safe_unlink, :rmtree,
                  :identical?, :cmp
end
