backend_sources += files(
  'branches.c',
  'main.c',
  'memory.c',
  'mlir.c',
  'operations.c',
  'scf.c',
  'values.c',
)
