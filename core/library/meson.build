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
  'sort_numbers.c',
  'strings.c',
)

# Some systems have it as a header alone, with no file for pkg-config.
toml = dependency('tomlplusplus', required: false)
meson.get_compiler('cpp').has_header('toml++/toml.h', dependencies: toml, required: true)
core_dependencies += declare_dependency(
  link_with: static_library(
    'cpp_parts',
    ['shortest.cpp', 'toml.cpp'],
    cpp_args: fixed_flags + '-std=c++17',
    include_directories: root,
    dependencies: toml,
  ),
)

# Only its header: the library is loaded on first use.
core_dependencies += dependency('libpcre2-8').partial_dependency(compile_args: true)
