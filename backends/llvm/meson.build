# meson's own `dependency('llvm')` finds only Debian's default version.
llvm_config = find_program('llvm-config-19')
llvm = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()],
  # By path, since searching LLVM's folder would also find its OpenMP, where that is installed.
  link_args: run_command(llvm_config, '--libfiles', check: true).stdout().split(),
)

backend_dependencies += llvm
backend_sources += files(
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
