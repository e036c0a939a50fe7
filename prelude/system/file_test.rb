# Questions about a file. File answers them as FileTest does.
module FileTest
  module_function

  def size(file) = File.__stat(file, "rb_file_s_size").size
  def exist?(file) = !File.__find(file).nil?
  def file?(file) = File.__find(file)&.file? || false
  def directory?(file) = File.__find(file)&.directory? || false
  def symlink?(path) = File.__find(Internal::System.path(path), false)&.symlink? || false
  def pipe?(file) = File.__find(file)&.pipe? || false
  def socket?(file) = File.__find(file)&.socket? || false
  def chardev?(file) = File.__find(file)&.chardev? || false
  def blockdev?(file) = File.__find(file)&.blockdev? || false
  def owned?(file) = File.__find(file)&.owned? || false
  def grpowned?(file) = File.__find(file)&.grpowned? || false
  def setuid?(file) = File.__find(file)&.setuid? || false
  def setgid?(file) = File.__find(file)&.setgid? || false
  def sticky?(file) = File.__find(file)&.sticky? || false
  def zero?(file) = File.__find(file)&.zero? || false
  def empty?(file) = zero?(file)
  def size?(file) = File.__find(file)&.size?
  def world_readable?(file) = File.__find(file)&.world_readable?
  def world_writable?(file) = File.__find(file)&.world_writable?

  def readable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 4, true)
  def writable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 2, true)
  def executable?(path) = Primitive.file_is_accessible(Internal::System.path(path), 1, true)
  def readable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 4, false)
  def writable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 2, false)
  def executable_real?(path) = Primitive.file_is_accessible(Internal::System.path(path), 1, false)

  def identical?(first, second)
    left = File.__find(first)
    right = File.__find(second)
    left && right ? left.dev == right.dev && left.ino == right.ino : false
  end
end

class File
  class << self
    def size(file) = FileTest.size(file)
    def exist?(file) = FileTest.exist?(file)
    def file?(file) = FileTest.file?(file)
    def directory?(file) = FileTest.directory?(file)
    def symlink?(file) = FileTest.symlink?(file)
    def pipe?(file) = FileTest.pipe?(file)
    def socket?(file) = FileTest.socket?(file)
    def chardev?(file) = FileTest.chardev?(file)
    def blockdev?(file) = FileTest.blockdev?(file)
    def owned?(file) = FileTest.owned?(file)
    def grpowned?(file) = FileTest.grpowned?(file)
    def setuid?(file) = FileTest.setuid?(file)
    def setgid?(file) = FileTest.setgid?(file)
    def sticky?(file) = FileTest.sticky?(file)
    def zero?(file) = FileTest.zero?(file)
    alias empty? zero?
    def size?(file) = FileTest.size?(file)
    def world_readable?(file) = FileTest.world_readable?(file)
    def world_writable?(file) = FileTest.world_writable?(file)
    def readable?(file) = FileTest.readable?(file)
    def writable?(file) = FileTest.writable?(file)
    def executable?(file) = FileTest.executable?(file)
    def readable_real?(file) = FileTest.readable_real?(file)
    def writable_real?(file) = FileTest.writable_real?(file)
    def executable_real?(file) = FileTest.executable_real?(file)
    def identical?(first, second) = FileTest.identical?(first, second)
  end
end

module Kernel
  def test(command, file, other = (single = true; nil))
    letter = String === command && !command.empty? ? command.getbyte(0).chr : (command.__to_c_int & 255).chr
    wanted = "-=<>".include?(letter) ? 3 : 2
    __arity_error(single ? 2 : 3, wanted.to_s) if (single ? 2 : 3) != wanted
    single ? Internal::FileQuestions.about_one(letter, file) : Internal::FileQuestions.about_two(letter, file, other)
  end
  module_function :test
end

module Internal
  # The commands of `Kernel#test`.
  module FileQuestions
    def self.about_one(letter, file)
      case letter
      when "b" then File.blockdev?(file)
      when "c" then File.chardev?(file)
      when "d" then File.directory?(file)
      when "e" then File.exist?(file)
      when "f" then File.file?(file)
      when "g" then File.setgid?(file)
      when "G" then File.grpowned?(file)
      when "k" then File.sticky?(file)
      when "l" then File.symlink?(file)
      when "o" then File.owned?(file)
      when "p" then File.pipe?(file)
      when "r" then File.readable?(file)
      when "R" then File.readable_real?(file)
      when "s" then File.size?(file)
      when "S" then File.socket?(file)
      when "u" then File.setuid?(file)
      when "w" then File.writable?(file)
      when "W" then File.writable_real?(file)
      when "x" then File.executable?(file)
      when "X" then File.executable_real?(file)
      when "z" then File.zero?(file)
      when "A" then File.atime(file)
      when "C" then File.ctime(file)
      when "M" then File.mtime(file)
      when "O" then File.__find(file)&.uid == Process.uid
      else raise ArgumentError, "unknown command '#{letter}'"
      end
    end

    def self.about_two(letter, first, second)
      return File.identical?(first, second) if letter == "-"

      left = File.__find(first)
      right = File.__find(second)
      left && right ? (left <=> right) == "<=>".index(letter) - 1 : false
    end
  end
end
