puts "b/c/y.rb"
