core_sources += files(
  'bit_copy.c',
  'bit_count.c',
  'blas.c',
  'files.c',
  'folders.c',
  'io.c',
  'lapack.c',
  'library.c',
  'numerals.c',
  'process.c',
  'projects.c',
  'regex.c',
  'shortest.cpp',
  'sort_numbers.c',
  'strings.c',
  'toml.cpp',
)
core_dependencies += dependency('tomlplusplus')

# Only its header: the library is loaded on first use.
core_dependencies += dependency('libpcre2-8').partial_dependency(compile_args: true)
