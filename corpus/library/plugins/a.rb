puts "a.rb"
