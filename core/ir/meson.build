core_dependencies += [dependency('sleef'), compiler.find_library('m')]
core_sources += files(
  'checks.c',
  'copy.c',
  'dead_code.c',
  'flatten.c',
  'fold.c',
  'ir.c',
  'leaves.c',
  'primitives.c',
  'print.c',
  'simplify.c',
  'site.c',
  'spell.c',
  'split.c',
  'structure.c',
  'sweeps.c',
  'verify.c',
)
