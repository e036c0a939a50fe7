# Taking paths apart and putting them together.
class File
  SEPARATOR = "/".freeze
  Separator = SEPARATOR
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":".freeze

  class << self
    def path(path) = Internal::System.path(path).__copy
    def basename(path, suffix = "") = Primitive.path_basename(Internal::System.path(path), suffix.__to_str)
    def extname(path) = Primitive.path_extension(Internal::System.path(path))
    def split(path) = [dirname(path), basename(path)]
    def absolute_path?(path) = Internal::System.path(path).getbyte(0) == 0x2f

    def dirname(path, levels = 1)
      levels = levels.__to_c_int
      raise ArgumentError, "negative level: #{levels}" if levels < 0

      path = path(path)
      levels.clamp(0, path.bytesize + 1).times { path = Primitive.path_dirname(path) }
      path
    end

    def join(*parts) = __join(parts)

    def absolute_path(path, base = nil)
      path = Internal::System.path(path)
      __anchor(path) { base.nil? ? Dir.pwd : absolute_path(base) }
    end

    def expand_path(path, base = nil)
      path = Internal::System.path(path)
      __anchor(path.getbyte(0) == 0x7e ? __expand_home(path) : path) { base.nil? ? Dir.pwd : expand_path(base) }
    end

    def realpath(path, base = nil)
      path = Internal::System.path(path)
      path = join(base, path) unless base.nil? || absolute_path?(path)
      resolved = Internal::System.buffer
      Internal::System.check(Primitive.file_resolve(path, resolved), path, "rb_check_realpath_internal")
      resolved
    end

    # The last name may be missing, or be a link to something that is.
    def realdirpath(path, base = nil)
      path = Internal::System.path(path)
      path = join(base, path) unless base.nil? || absolute_path?(path)
      realpath(path)
    rescue Errno::ENOENT
      directory = realpath(dirname(path))
      symlink?(path) ? realdirpath(readlink(path), directory) : join(directory, basename(path))
    end

    def fnmatch(pattern, path, flags = 0)
      Primitive.path_matches(Internal::System.c_string(pattern), Internal::System.path(path), flags.__to_c_int)
    end
    alias fnmatch? fnmatch

    def __join(parts)
      joined = nil
      parts.__each do |part|
        Internal::System.c_string(part) if String === part
        text = Array === part ? __join_nested(part) : Internal::System.path(part)
        joined ? __append_part(joined, text) : joined = text.__copy
      end
      joined || Internal::System.buffer
    end

    def __join_nested(parts)
      parts.__guard_recursion(:file_join, nil) do |recursive|
        raise ArgumentError, "recursive array join" if recursive

        __join(parts)
      end
    end

    def __append_part(path, part)
      path.__check_compatible(part)
      path.__force(Primitive.string_encoding(part)) if path.__ascii? && !part.__ascii?
      Primitive.path_append(path, part)
    end

    # Normalizes a path, after putting a relative one below the block's directory.
    def __anchor(path)
      Primitive.path_normalize(absolute_path?(path) ? path : join(yield, path))
    end

    def __expand_home(path)
      slash = path.__find("/", 0)
      slash = path.bytesize if slash < 0
      home = Dir.home(path.__bytes(1, slash))
      raise ArgumentError, "non-absolute home" unless absolute_path?(home)

      join(home, path.__bytes(slash, path.bytesize))
    end
  end
end
