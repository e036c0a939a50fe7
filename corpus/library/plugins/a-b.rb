puts "a-b.rb"
