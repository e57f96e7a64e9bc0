backend_sources += files(
  'c.c',
  'expressions.c',
  'nesting.c',
  'operations.c',
  'standalone.c',
  'statements.c',
  'types.c',
)
