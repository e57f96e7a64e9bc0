backend_sources = []
backend_dependencies = [core]

subdir('llvm')

backends = declare_dependency(
  link_with: static_library('backends', backend_sources, dependencies: backend_dependencies),
  dependencies: backend_dependencies,
)
