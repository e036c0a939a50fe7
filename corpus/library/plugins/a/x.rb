puts "a/x.rb"
