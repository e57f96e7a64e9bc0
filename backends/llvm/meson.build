# meson's own `dependency('llvm')` knows no version that is newer than itself.
llvm_versions = ['19', '21', '20', '18'] # first the one that continuous integration tests
llvm_names = ['llvm-config']
foreach version : llvm_versions
  foreach pattern : [
    'llvm-config-@0@',
    'llvm-config@0@',
    '/usr/lib/llvm@0@/bin/llvm-config',
    '/usr/lib/llvm/@0@/bin/llvm-config',
    '/usr/lib64/llvm@0@/bin/llvm-config',
  ]
    llvm_names += pattern.format(version)
  endforeach
endforeach

llvm_config = []
foreach name : get_option('llvm_config') == '' ? llvm_names : [get_option('llvm_config')]
  program = find_program(name, required: false)
  if program.found() and program.version().split('.')[0] in llvm_versions
    llvm_config = [program]
    break
  endif
endforeach
if llvm_config.length() == 0
  error('dotlens needs LLVM 18 to 21. Put its llvm-config on the PATH, or name it with -Dllvm_config=PATH.')
endif

llvm_tools = run_command(llvm_config, '--bindir', check: true).stdout().strip()
llvm = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()],
  # By path, since searching LLVM's folder would also find its OpenMP, where that is installed.
  link_args: run_command(llvm_config, '--libfiles', '--system-libs', check: true).stdout().split(),
)

backend_dependencies += llvm
backend_sources += files(
  'architectures.c',
  'calls.c',
  'control.c',
  'device.c',
  'interleave.c',
  'jit.c',
  'listing.c',
  'listing_assembly.c',
  'memory.c',
  'operations.c',
  'ptx.c',
  'target.c',
  'unit.c',
  'values.c',
)
