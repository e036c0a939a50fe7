puts "b/z.rb"
