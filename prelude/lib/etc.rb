# The `etc` library.
module Etc
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  module_function

  def nprocessors = Primitive.machine_processors
  def systmpdir = "/tmp"
  def uname = %i[sysname nodename release version machine].zip(Internal::System.items(Primitive.machine_names)).to_h

  def getlogin
    name = Primitive.machine_login.chop
    name.empty? ? ENV.fetch("USER", nil) : name
  end

  def getpwuid(id = Process.uid) = Etc.__user(Primitive.machine_user("", id.__to_c_long), id)
  def getpwnam(name) = Etc.__user(Primitive.machine_user(Internal::System.c_string(name), -1), name)
  def getgrgid(id = Process.gid) = Etc.__group(Primitive.machine_group("", id.__to_c_long), id)
  def getgrnam(name) = Etc.__group(Primitive.machine_group(Internal::System.c_string(name), -1), name)

  def self.__user(list, key)
    raise ArgumentError, "can't find user for #{key}" if list.empty?

    id, group, name, password, *rest = Internal::System.items(list)
    Passwd.new(name, password, id.to_i, group.to_i, rest[0], rest[1], rest[2])
  end

  def self.__group(list, key)
    raise ArgumentError, "can't find group for #{key}" if list.empty?

    id, name, password, *members = Internal::System.items(list)
    Group.new(name, password, id.to_i, members)
  end
end

class IO
  def pathconf(_name) = Primitive.unsupported("`IO#pathconf`")
end
