python = find_program('python3')
sanitized = get_option('b_sanitize') != 'none'
environment = {'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1'}
# Long tests start first, so that no core idles at the end.
long = 1

# The tests call LLVM's tools by their plain names, and get those that go with the library.
search_path = environment()
search_path.prepend('PATH', llvm_tools)
add_test_setup('default', env: search_path, is_default: true)

# What a test needs that a machine may lack, as needs.py takes it.
if_possible = find_program('needs.py')
needs = {
  'commands/report': 'chromium',
  'editor/neovim': 'nvim',
  'math/accuracy': 'library:libmpfr.so.6',
  'notebook/frame': 'module:jupyter_client chromium',
  'notebook/kernel': 'module:jupyter_client',
  'platform/old_processor': 'qemu-x86_64',
  'repl/installed': 'dpkg-shlibdeps',
  'repl/screen': 'tmux',
  'targets/commands': 'device:opencl',
  'targets/quoting': 'gcc clang mlir-opt',
  'targets/seeded': 'gcc clang mlir-opt' + (sanitized ? '' : ' device:opencl'),
}

subdir('unit')

# The cases about the compiler run long loops to make them hot, which the interpreter alone would
# take minutes over. It leaves out the steps that are marked as long too, and so do the sanitizers.
foreach mode : sanitized ? ['all'] : ['no', 'yes', 'all']
  test(
    'conformance-' + mode,
    find_program('bash'),
    args: [
      '-O',
      'extglob',
      '-c',
      '"$0" run.py check @0@ --timeout "$2" "$1" cases/@1@/*.txt'.format(
        sanitized or mode == 'no' ? '--skip-long' : '',
        mode == 'no' ? '!(compiler)' : '*',
      ),
      python.full_path(),
      '"@0@" --compile=@1@'.format(dotlens.full_path(), mode),
      collect_every > 0 ? '3600' : '60',
    ],
    workdir: meson.current_source_dir() / 'conformance',
    depends: dotlens,
    env: environment,
    timeout: collect_every > 0 ? 0 : 900,
    priority: long,
  )
endforeach

# What `-Dcollect_every=N` builds, made by linking one other file ahead of the libraries.
if not sanitized
  stressed = executable(
    'dotlens-stressed',
    memory_source,
    objects: dotlens.extract_all_objects(recursive: false),
    c_args: '-DCOLLECT_EVERY=4999',
    dependencies: repl_dependencies,
  )
  test(
    'conformance-collecting',
    python,
    args: [
      files('conformance/run.py'),
      'check',
      '"@0@" --compile=all'.format(stressed.full_path()),
      files('conformance/cases/compiler/redefinition.txt', 'conformance/cases/core/dotted_forms.txt'),
      files('conformance/cases/overloading/lazy_and_redefinition.txt'),
    ],
    depends: stressed,
    env: {'GC_MARKERS': '1'},
    timeout: 300,
  )
endif

# Each of these scripts drives the program that DOTLENS names.
foreach script : [
  'check/command',
  'check/findings',
  'repl/errors',
  'repl/loading',
  'repl/macros',
  'repl/packages',
  'repl/screen',
  'repl/scripts',
  'repl/surroundings',
  'repl/terminal',
] + (
  sanitized ? [] : [
    'compiler/indexed_loops',
    'compiler/random_loops',
    'compiler/random_programs',
    'editor/neovim',
    'editor/server',
    'limits/limits',
    'limits/resources',
    'math/accuracy',
    'repl/installed',
    'targets/devices',
    'targets/quoting',
  ]
) + (architecture == 'x86_64' and not sanitized ? ['platform/old_processor'] : [])
  test(
    script.replace('/', '-'),
    if_possible,
    args: [needs.get(script, ''), python.full_path(), files(script + '.py')],
    depends: dotlens,
    env: environment + {'DOTLENS': dotlens.full_path()},
    timeout: 300,
  )
endforeach

# A script may write the file that its argument names.
foreach script : [
  'collection',
  'direct',
  'formulas',
  'inlining',
  'kernels',
  'reductions',
  'retirement',
  'reuse',
  'simd_sums',
  'threaded_loops',
  'wrappers',
]
  test(
    script,
    dotlens,
    args: [
      '--compile=all',
      '--threads=2',
      files('compiler' / script + '.jl'),
      meson.current_build_dir() / script + '-scratch.jl',
    ],
    env: environment,
    timeout: 300,
  )
endforeach

test(
  'tiers',
  python,
  args: [files('differential/run.py'), 'tiers', dotlens, '--first', '33', '--count', sanitized ? '8' : '64'],
  env: environment,
  timeout: 600,
)

test(
  'schedules-seeded',
  python,
  args: [files('differential/schedules.py'), dotlens, '--count', sanitized ? '20' : '60'],
  env: environment,
  timeout: 600,
)

# The sanitizers would make the run over all conformance cases take many minutes, and have nothing
# to say about a browser.
foreach script : ['explain', 'files', 'fused', 'listings', 'names', 'schedules', 'transcripts', 'watching'] + (
  sanitized ? [] : ['account', 'cases', 'report']
)
  test(
    'commands-' + script,
    if_possible,
    args: [needs.get('commands' / script, ''), python.full_path(), files('commands' / script + '.py')],
    depends: dotlens,
    env: environment + {'DOTLENS': dotlens.full_path()},
    timeout: 900,
    priority: script in ['account', 'cases'] ? long : 0,
  )
endforeach

foreach script : sanitized ? ['kernel'] : ['kernel', 'frame']
  test(
    'notebook-' + script,
    if_possible,
    args: [needs['notebook' / script], python.full_path(), files('notebook' / script + '.py')] + (
      sanitized ? ['Cells', 'Lives.test_exit'] : []
    ),
    depends: dotlens,
    env: environment + {'DOTLENS': dotlens.full_path(), 'PYTHONPATH': meson.current_source_dir() / 'commands'},
    timeout: 300,
  )
endforeach

test(
  'check-fixes',
  python,
  args: files('check/fixes.py'),
  depends: dotlens,
  env: environment + {'DOTLENS': dotlens.full_path()},
  timeout: 600,
)

# PoCL takes a while to build each kernel, and keeps what it has built here.
device_environment = environment + {
  'POCL_CACHE_DIR': meson.project_build_root() / 'pocl',
  'POCL_WORK_GROUP_METHOD': 'loops',
}

# The sanitized build leaves out the device, whose driver is not built for it.
test(
  'targets-seeded',
  if_possible,
  args: [needs['targets/seeded'], python.full_path(), files('targets/seeded.py'), dotlens] + (
    sanitized ? ['--count', '10', 'c', 'scf', 'llvm', 'spir', 'ptx'] : []
  ),
  env: device_environment,
  timeout: 900,
  priority: long,
)

if not sanitized
  test(
    'targets-commands',
    if_possible,
    args: [needs['targets/commands'], python.full_path(), files('targets/commands.py')],
    depends: dotlens,
    env: device_environment + {'DOTLENS': dotlens.full_path()},
    timeout: 300,
  )
endif

# `./dev bench` builds this with clang. It stands here so that the linter knows its flags.
openmp = dependency('openmp', required: false)
executable('limit', 'bench/limit.c', dependencies: [platform, openmp], build_by_default: false)

subdir('differential')

subdir('fuzz')
