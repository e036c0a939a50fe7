AllCops:
  TargetRubyVersion: 3.1
  DisabledByDefault: true
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    # These are inputs to the compiler, and many are odd on purpose.
    - bench/**/*
    - corpus/**/*
    - target/**/*
    - .tools/**/*

Lint:
  Enabled: true

# It rejects `else value` under a column of one-line `if ... then value` branches.
Lint/ElseLayout:
  Enabled: false

# The core library has to compare Floats exactly.
Lint/FloatComparison:
  Exclude:
    - prelude/**/*

# The core library defines the exception hierarchy, and most of its superclasses have no state to initialise.
Lint/InheritException:
  Exclude:
    - prelude/**/*

Lint/MissingSuper:
  Exclude:
    - prelude/**/*

# A block's last value is not void in the core library: it has a type.
Lint/Void:
  Exclude:
    - prelude/**/*
