core_sources += files('start.c')
