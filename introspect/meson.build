introspect_sources = files(
  'commands.c',
  'cost.c',
  'datum.c',
  'follow.c',
  'json.c',
  'listing.c',
  'loop.c',
  'lowered.c',
  'machine.c',
  'options.c',
  'reduction.c',
  'samples.c',
  'schedule.c',
  'stability.c',
  'stage.c',
  'targets.c',
  'typed.c',
  'watch.c',
  'which.c',
  'words.c',
)
introspect_dependencies = [backends, dependency('jansson')]

introspect = declare_dependency(
  link_with: static_library('introspect', introspect_sources, dependencies: introspect_dependencies),
  dependencies: introspect_dependencies,
)
