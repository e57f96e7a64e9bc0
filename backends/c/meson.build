backend_sources += files(
  'c.c',
  'expressions.c',
  'main.c',
  'nesting.c',
  'operations.c',
  'statements.c',
  'types.c',
)
