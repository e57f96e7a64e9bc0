core_sources += files(
  'calls.c',
  'hot_loop.c',
  'inlined_math.c',
  'instance.c',
  'join.c',
  'rules.c',
  'tier.c',
  'values.c',
  'walk.c',
)
