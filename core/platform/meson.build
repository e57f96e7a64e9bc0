architecture = host_machine.cpu_family()
architecture_flags = {
  # SLEEF's exact functions, and `muladd`, need fused multiply-add.
  'x86_64': ['-march=x86-64-v3'],
  'aarch64': [],
}
if architecture not in architecture_flags or host_machine.system() != 'linux'
  error('dotlens runs on Linux, on x86-64 and AArch64. See docs/building.md.')
endif

# A dependency's flags come after the user's CFLAGS, and so hold whatever those say.
foundation = declare_dependency(
  compile_args: architecture_flags[architecture] + [
    # The interpreter must round as compiled code does.
    '-fno-fast-math',
    '-ffp-contract=off',
    '-fsigned-char',
    '-U_FORTIFY_SOURCE', # longjmp leaves no frame to check
  ] + (get_option('werror') ? [] : ['-Wno-error']),
  include_directories: root,
  dependencies: [dependency('threads'), dependency('dl'), compiler.find_library('rt', required: false)],
)

platform = declare_dependency(
  link_with: static_library(
    'platform',
    [architecture / 'processor.c', 'linux/cores.c', 'linux/system.c'],
    dependencies: foundation,
  ),
  # Nothing calls it, and the tool that the build runs needs it too.
  link_args: '-Wl,--undefined=refuse_old_processor',
  dependencies: foundation,
)

# Never built. It stands here so that the linter reads it on x86-64 too.
static_library('aarch64', 'aarch64/processor.c', dependencies: foundation, build_by_default: false)
