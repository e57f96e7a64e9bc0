prelude_files = files(
  'macros.jl',
  'printf.jl',
  'testing.jl',
)

embed = executable('embed', 'embed.c', subject_source, dependencies: syntax)

core_sources += files('load.c')
core_sources += custom_target(
  'prelude_index',
  input: prelude_files,
  output: 'index.c',
  command: [embed, '@OUTPUT@', '@INPUT@'],
)
