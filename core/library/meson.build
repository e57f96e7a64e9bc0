core_sources += files(
  'blas.c',
  'copy.c',
  'io.c',
  'library.c',
  'numerals.c',
  'shortest.cpp',
  'strings.c',
)
