support_dependencies = [collector, utf8proc]
support = declare_dependency(
  link_with: static_library(
    'support',
    files('memory.c', 'source.c', 'table.c', 'text.c'),
    include_directories: root,
    dependencies: support_dependencies,
  ),
  include_directories: root,
  dependencies: support_dependencies,
)
