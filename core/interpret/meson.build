core_sources += files(
  'compiler.c',
  'interpreter.c',
  'builtins/arrays.c',
  'builtins/calls.c',
  'builtins/lanes.c',
  'builtins/primitives.c',
  'builtins/reflection.c',
  'builtins/sizes.c',
  'builtins/strings.c',
  'builtins/types.c',
  'builtins/values.c',
)
