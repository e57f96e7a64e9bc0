subdir('platform')

subdir('support')

# Each folder adds its files and what they need.
core_sources = []
core_dependencies = [support]

subdir('syntax')

subdir('object')

subdir('ir')

subdir('interpret')

subdir('expand')

subdir('lower')

subdir('infer')

subdir('broadcast')

subdir('library')

subdir('prelude')

subdir('session')

core = declare_dependency(
  link_with: static_library('core', core_sources, dependencies: core_dependencies),
  dependencies: core_dependencies,
)
