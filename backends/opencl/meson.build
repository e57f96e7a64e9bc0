backend_sources += files(
  'library.c',
  'run.c',
)
