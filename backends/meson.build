backend_sources = files('support.c')
backend_dependencies = [core]

subdir('portable')
subdir('c')
subdir('llvm')
subdir('mlir')
subdir('opencl')

backends = declare_dependency(
  link_with: static_library('backends', backend_sources, dependencies: backend_dependencies),
  dependencies: backend_dependencies,
)
