project(
  'dotlens',
  'c',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['buildtype=debugoptimized', 'warning_level=2'],
)

compiler = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DGC_THREADS', language: ['c', 'cpp'])

root = include_directories('.')
collector = dependency('bdw-gc')
utf8proc = dependency('libutf8proc')

subdir('core')

subdir('backends')

subdir('introspect')

subdir('repl')

dotlens = executable(
  'dotlens',
  repl_sources,
  c_args: '-DDOTLENS_VERSION="@0@"'.format(meson.project_version()),
  dependencies: repl_dependencies,
  install: true,
)

subdir('packaging')

subdir('tests')
