core_sources += files('driver.c', 'evaluate.c', 'job.c', 'shape.c', 'tree.c')
