core_sources += files(
  'expression.c',
  'from_expression.c',
  'parsing.c',
  'to_expression.c',
)
