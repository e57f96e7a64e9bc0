architecture = host_machine.cpu_family()
architecture_flags = {
  # SLEEF's exact functions, and `muladd`, need fused multiply-add.
  'x86_64': ['-march=x86-64-v3'],
  'aarch64': [],
}
if architecture not in architecture_flags or host_machine.system() != 'linux'
  error('dotlens runs on Linux, on x86-64 and AArch64. See docs/building.md.')
endif

# The flags of a dependency or a target come after the user's, and so hold whatever those say.
warning_flags = get_option('werror') ? [] : ['-Wno-error']
fixed_flags = architecture_flags[architecture] + warning_flags + [
  # The interpreter must round as compiled code does.
  '-fno-fast-math',
  '-ffp-contract=off',
  '-fsigned-char',
  '-U_FORTIFY_SOURCE', # longjmp leaves no frame to check
]

foundation = declare_dependency(
  compile_args: fixed_flags + '-std=c11',
  link_args: warning_flags, # -flto compiles as it links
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
