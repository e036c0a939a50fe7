# Reflection, and the tables for classes that are made or changed at run time. See docs/dynamic.md.

require_relative "reflection/catalogue"
require_relative "reflection/table"
require_relative "reflection/behaviour"
require_relative "reflection/dispatch"
require_relative "reflection/classes"
require_relative "reflection/singleton_classes"
require_relative "reflection/definitions"
require_relative "reflection/method_lists"
require_relative "reflection/constants"
require_relative "reflection/class_variables"
require_relative "reflection/instance_variables"
require_relative "reflection/names"
