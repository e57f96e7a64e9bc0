core_sources += files(
  'expand.c',
  'expression.c',
  'from_expression.c',
  'hints.c',
  'hygiene.c',
  'macro_calls.c',
  'macro_table.c',
  'parsing.c',
  'places.c',
  'quote.c',
  'rewrite.c',
  'to_expression.c',
)
