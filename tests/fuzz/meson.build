# libFuzzer comes with clang, so only the build that `./dev fuzz` configures can link the targets.
# They stand in every build so that the linter knows their flags.
fuzzer = []
if compiler.get_id() == 'clang'
  runtimes = run_command(compiler.cmd_array(), '-print-resource-dir', check: true).stdout().strip()
  fuzzer = compiler.find_library(
    'clang_rt.fuzzer_no_main-' + architecture,
    dirs: runtimes / 'lib/linux',
    required: false,
  )
endif

foreach name, parts : {
  'front_end': [['mutate.c', 'reshape.c', round_trip_source], '-DBYTE_MUTATION_PERCENT=70'],
  'evaluation': [['mutate.c', 'sandbox.c'], '-DBYTE_MUTATION_PERCENT=5'],
  'readdlm': [[], '-DFUZZ_FOLDER="@0@"'.format(meson.current_source_dir())],
}
  executable(
    name,
    [name + '.c', 'driver.c', 'heap.c', parts[0]],
    objects: dotlens.extract_all_objects(recursive: false),
    c_args: parts[1],
    link_args: '-Wl,--wrap=main,--wrap=GC_malloc,--wrap=GC_malloc_atomic',
    dependencies: [repl_dependencies, fuzzer],
    build_by_default: false,
  )
endforeach
