module Internal
  # Copying, moving and removing whole folders. A symbolic link is never followed unless that is asked for.
  module Tree
    def self.paths(list) = [list].flatten.__map { |path| File.path(path) }
    def self.children(folder) = Dir.children(folder).__map { |name| folder == "." ? name : File.join(folder, name) }
    def self.folder?(path) = File.__find(path, false)&.directory?

    def self.forgiving(force)
      yield
    rescue StandardError => e
      e.__throw unless force
    end

    # Yields each source with where it is to go.
    def self.pair(sources, target, may_enter = true)
      list = Array.try_convert(sources)
      unless list
        from = File.path(sources)
        return yield from, may_enter && File.directory?(target) ? File.join(target, File.basename(from)) : File.path(target)
      end
      raise ArgumentError, "extra target #{paths(list).inspect}" if !may_enter && list.length > 1

      list.each { |source| yield File.path(source), may_enter ? File.join(target, File.basename(source)) : File.path(target) }
    end

    def self.pair_distinct(sources, target)
      pair(sources, target) do |from, to|
        raise ArgumentError, "same file: #{from} and #{to}" if File.identical?(from, to)

        yield from, to
      end
    end

    # Yields each path before those within it.
    def self.each_within(roots, force)
      pending = roots.reverse
      while (path = pending.pop)
        forgiving(force) { yield path }
        pending.concat(children(path).reverse!) if folder?(path)
      end
      roots
    end

    def self.make_folder(path, mode) = Dir.__make(path == "/" ? path : path.chomp("/"), mode)

    def self.remove_folder(path, parents)
      Dir.rmdir(path == "/" ? path : path.chomp("/"))
      return unless parents

      begin
        until (parent = File.dirname(path)) == "." || parent == path
          Dir.rmdir(path = parent)
        end
      rescue Errno::ENOTEMPTY, Errno::EEXIST, Errno::ENOENT
        nil
      end
    end

    def self.remove(path, force)
      return forgiving(force) { File.unlink(path) } unless folder?(path)

      inside = begin
        children(path)
      rescue Errno::EACCES
        []
      end
      inside.each { |child| remove(child, force) }
      forgiving(force) { Dir.rmdir(path.chomp("/")) }
    end

    # Where others can write, each folder is first made ours alone, so that none can be swapped for a link.
    def self.remove_securely(path, force)
      whole = File.expand_path(path)
      return File.unlink(whole) && nil unless File.lstat(whole).directory?

      parent = File.stat(File.dirname(whole))
      return remove(path, force) && nil unless parent.world_writable?

      unless parent.sticky?
        raise ArgumentError, "parent directory is world writable, FileUtils#remove_entry_secure does not work; " \
                             "abort: #{path.inspect} (parent directory mode #{parent.mode.to_s(8)})"
      end
      each_within([whole], false) { |entry| seize(entry) if folder?(entry) }
      remove(path, force)
    end

    def self.seize(folder)
      File.open(folder, File::RDONLY | File::NOFOLLOW) do |opened|
        opened.chown(Process.euid, -1)
        opened.chmod(0o700)
      end
    end

    def self.move(from, to, force)
      Errno::EEXIST.__fail(17, to, nil) if File.directory?(to)
      begin
        File.rename(from, to)
      rescue Errno::EXDEV, Errno::EPERM
        copy(from, to, true, false)
        remove(from, force)
      end
    end

    def self.link(from, to, follow, replace)
      File.unlink(to) if replace && File.file?(to)
      return File.link(from, to) && nil unless follow ? File.directory?(from) : folder?(from)

      mirror_folder(from, to, "link") { |child, twin| link(child, twin, false, replace) }
    end

    def self.copy(from, to, preserve, replace)
      File.unlink(to) if replace && (File.file?(to) || File.symlink?(to))
      status = File.lstat(from)
      if status.file? then copy_bytes(from, to)
      elsif status.directory? then mirror_folder(from, to, "copy") { |child, twin| copy(child, twin, preserve, replace) }
      elsif status.symlink? then File.symlink(File.readlink(from), to)
      elsif status.pipe? then File.mkfifo(to, status.mode)
      elsif status.socket? then Primitive.unsupported("copying a socket's file")
      else raise "cannot handle device file"
      end
      copy_status(status, to) if preserve
    end

    def self.mirror_folder(from, to, verb)
      if !File.exist?(to) && File.expand_path(File.dirname(to)) == File.expand_path(from)
        raise ArgumentError, "cannot #{verb} directory #{from} to itself #{to}"
      end

      Dir.mkdir(to) unless File.directory?(to)
      children(from).each { |child| yield child, File.join(to, File.basename(child)) }
      nil
    end

    def self.copy_bytes(from, to)
      File.open(from) { |source| File.open(to, "wb", source.stat.mode) { |target| IO.copy_stream(source, target) } }
    end

    # Linux keeps no mode for a link.
    def self.copy_status(status, path)
      File.utime(status.atime, status.mtime, path) unless status.symlink?
      mode = begin
        status.symlink? ? File.lchown(status.uid, status.gid, path) : File.chown(status.uid, status.gid, path)
        status.mode
      rescue Errno::EPERM, Errno::EACCES
        status.mode & 0o1777
      end
      File.chmod(mode, path) unless status.symlink?
    end
  end
end
