backend_sources += files(
  'code.c',
  'fields.c',
  'grid.c',
  'inputs.c',
  'legalize.c',
  'obstacles.c',
  'portable.c',
  'rewrite.c',
  'sample.c',
)
