core_sources += files('tier.c')
