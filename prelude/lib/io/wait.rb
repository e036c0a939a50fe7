# The `io/wait` library, whose methods are all in the core.
