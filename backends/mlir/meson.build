backend_sources += files(
  'branches.c',
  'memory.c',
  'mlir.c',
  'operations.c',
  'scf.c',
  'standalone.c',
  'values.c',
)
