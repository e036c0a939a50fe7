# The part of `did_you_mean` that words a suggestion. The rest of its main file adds suggestions to exceptions.
module DidYouMean
  class Formatter
    def self.message_for(corrections) = corrections.empty? ? "" : "\nDid you mean?  #{corrections.join("\n".ljust(16))}"
  end

  def self.formatter = Formatter
end
