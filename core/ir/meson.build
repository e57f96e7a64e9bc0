core_dependencies += [dependency('sleef'), compiler.find_library('m')]
core_sources += files('ir.c', 'primitives.c', 'site.c', 'verify.c')
