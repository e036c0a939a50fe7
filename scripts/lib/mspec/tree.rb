# frozen_string_literal: true

require "fileutils"
require_relative "rewriter"

module Mspec
  # A stand-in for a tree of specs. The files that one spec requires are simplified copies, spec_helper.rb is
  # our shim, and everything else is a link to the original.
  class Tree
    SHIM = File.join(__dir__, "shim")

    # `sources` has the text of each copy, by path.
    attr_reader :folder, :sources

    def initialize(root, folder)
      @root = root
      @folder = folder
      @sources = {}
      FileUtils.rm_rf(folder)
      Dir.mkdir(folder)
      link_entries(".")
      replace("spec_helper.rb", "require_relative #{File.join(SHIM, "spec_helper").dump}\n")
    end

    # Copies a file and those that it requires, and gives the copy's path.
    def add(name)
      path = File.join(@folder, name)
      original = File.join(@root, name)
      return path if @sources.key?(path) || name == "spec_helper.rb" || !File.file?(original)

      replace(name, @sources[path] = Rewriter.simplify(File.binread(original)))
      @sources[path].scan(/^\s*require_relative[ (]["'](.+?)(?:\.rb)?["']/) do |(required)|
        target = File.expand_path("#{required}.rb", File.dirname(original))
        add(target.delete_prefix("#{@root}/")) if target.start_with?("#{@root}/")
      end
      path
    end

    private

    def replace(name, text)
      unlink_folder(File.dirname(name))
      File.unlink(File.join(@folder, name))
      File.binwrite(File.join(@folder, name), text)
    end

    # Turns a link to a folder into a folder of links.
    def unlink_folder(name)
      return if name == "."

      unlink_folder(File.dirname(name))
      path = File.join(@folder, name)
      return unless File.symlink?(path)

      File.unlink(path)
      Dir.mkdir(path)
      link_entries(name)
    end

    def link_entries(name)
      Dir.each_child(File.join(@root, name)) do |entry|
        File.symlink(File.join(@root, name, entry), File.join(@folder, name, entry))
      end
    end
  end
end
