# The helpers that syntax lowers to. Their names are spelt in passes/ and typeinfer/.
require_relative "syntax/arguments"
require_relative "syntax/defined"
require_relative "syntax/eval"
require_relative "syntax/failures"
require_relative "syntax/globals"
require_relative "syntax/marked_keywords"
require_relative "syntax/matching"
