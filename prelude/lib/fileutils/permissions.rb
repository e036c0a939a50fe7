module Internal
  # Modes and owners as `chmod` and `chown` take them: numbers, or text such as "u+x,go=r".
  module Permissions
    def self.text(mode) = String === mode ? mode : mode.to_s(8)
    def self.owner_text(user, group) = group ? "#{user}:#{group}" : user || ":"
    def self.user_id(user) = user && (number(user) || Etc.getpwnam(user).uid)
    def self.group_id(group) = group && (number(group) || Etc.getgrnam(group).gid)

    def self.number(owner)
      return owner if Integer === owner

      name = owner.to_s
      name.to_i if !name.empty? && name.count("0-9") == name.length
    end

    def self.set_mode(path, mode)
      wanted = bits(mode) { File.stat(path) }
      File.chmod(wanted, path) unless File.symlink?(path)
    end

    # The block gives the file's status.
    def self.bits(mode)
      return mode unless String === mode

      status = yield
      mode.split(",").inject(status.mode & 0o7777) do |bits, clause|
        starts = (0...clause.length).select { |index| "=+-".include?(clause[index, 1]) }
        first = starts.first or raise ArgumentError, "invalid file mode: #{mode}"
        who = first == 0 ? 0o7777 : clause[0, first].each_char.inject(0) { |mask, letter| mask | audience(letter) }
        starts.zip(starts.drop(1)).inject(bits) { |so_far, (from, to)| act(so_far, who, clause[from...to], status) }
      end
    end

    def self.audience(letter)
      case letter
      when "u" then 0o4700
      when "g" then 0o2070
      when "o" then 0o1007
      when "a" then 0o7777
      else raise ArgumentError, "invalid 'who' symbol in file mode: #{letter}"
      end
    end

    # An action is an operator and letters, each of which is a right or someone whose rights are to be copied.
    def self.act(bits, who, action, status)
      operator = action[0]
      rights = 0
      has_copied = false
      action[1..].each_char do |letter|
        next rights |= right(letter, status) unless "ugo".include?(letter)

        bits = apply(bits, who, operator, rights) if rights != 0
        has_copied = true
        rights = (bits & audience(letter)) / (audience(letter) & 0o111) * (who & 0o111)
      end
      rights == 0 && has_copied ? bits : apply(bits, who, operator, rights)
    end

    def self.right(letter, status)
      case letter
      when "r" then 0o444
      when "w" then 0o222
      when "x" then 0o111
      when "X" then status.directory? ? 0o111 : 0
      when "s" then 0o6000
      when "t" then 0o1000
      else raise ArgumentError, "invalid 'perm' symbol in file mode: #{letter}"
      end
    end

    def self.apply(bits, who, operator, rights)
      return bits & ~(who & rights) if operator == "-"

      (operator == "=" ? bits & ~who : bits) | (who & rights)
    end
  end
end
