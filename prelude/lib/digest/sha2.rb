require_relative "../digest"
