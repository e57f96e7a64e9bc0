subdir('support')

# Each folder adds its files and what they need.
core_sources = []
core_dependencies = [support]

subdir('syntax')

subdir('ir')

subdir('runtime')

subdir('lower')

subdir('infer')

subdir('loop')

subdir('prelude')
