project(
  'dotlens',
  'c',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'c_std=c11',
    'cpp_std=c++17',
    'buildtype=debugoptimized',
    'warning_level=2',
    'werror=true',
  ],
)

compiler = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DGC_THREADS', language: ['c', 'cpp'])
# The interpreter must round as compiled code does, and longjmp leaves no frame to check.
add_project_arguments('-ffp-contract=off', '-U_FORTIFY_SOURCE', language: 'c')
# SLEEF's exact functions, and `muladd`, need fused multiply-add.
add_project_arguments('-march=x86-64-v3', language: 'c')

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
  # On an older processor the loader then names the cause, in place of an illegal instruction.
  link_args: '-Wl,-z,x86-64-v3',
  install: true,
)

subdir('packaging')

subdir('tests')
