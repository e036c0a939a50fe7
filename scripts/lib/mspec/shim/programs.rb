# frozen_string_literal: true

# Runs other programs, with whichever implementation is running the examples.

module Spec
  RUBY = ENV.fetch("MSPEC_RUBY", "ruby").freeze

  # If the other program is refused, so is the example.
  def self.share_refusal(status, command)
    complaint = `</dev/null #{command} 2>&1` if [1, 2].include?(status)
    return unless status == 70 || (complaint && !$?.success? && complaint.match?(/is not supported$|unexpected argument/))

    warn "another program was refused: #{complaint&.lines&.grep_v(/stops if/)&.grep(/not supported|unexpected/)&.first}"
    exit! 70
  end
end

def ruby_cmd(code, options: nil, args: nil)
  code = "-e '#{code.gsub("'") { "'\\''" }}'" if code && !File.exist?(code)
  [Spec::RUBY, options, code, args].compact.join(" ")
end

def ruby_exe(code, options: nil, args: nil, exit_status: 0, env: {}, escape: nil) # rubocop:disable Lint/UnusedMethodArgument
  code = tmp("program.rb").tap { |path| File.binwrite(path, code) } if code && !File.exist?(code)
  saved = env.to_h { |name, _| [name.to_s, ENV.fetch(name.to_s, nil)] }
  env.each { |name, value| ENV[name.to_s] = value }
  output = `#{ruby_cmd(code, options:, args:)}`
  status = $?.exitstatus || :"SIG#{Signal.signame($?.termsig)}"
  Spec.share_refusal(status, ruby_cmd(code, options: "-c #{options}", args: args&.slice(/\A< *\S+/)))
  flunk("expected the exit status #{exit_status}, and it was #{status}") unless exit_status === status
  output
ensure
  saved&.each { |name, value| ENV[name] = value }
end
