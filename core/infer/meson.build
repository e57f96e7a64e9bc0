core_sources += files(
  'calls.c',
  'hot_loop.c',
  'inlined_math.c',
  'instance.c',
  'join.c',
  'rules.c',
  'rules_array.c',
  'rules_bits.c',
  'tier.c',
  'values.c',
  'walk.c',
)
