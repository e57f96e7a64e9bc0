core_sources += files(
  'expression.c',
)
