puts "c.rb"
