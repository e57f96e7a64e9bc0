support_dependencies = [platform, collector, utf8proc]
memory_source = files('memory.c')
collect_every = get_option('collect_every')
support = declare_dependency(
  link_with: static_library(
    'support',
    [memory_source, files('loaded.c', 'source.c', 'table.c', 'text.c', 'thread_pool.c')],
    c_args: collect_every > 0 ? '-DCOLLECT_EVERY=@0@'.format(collect_every) : [],
    dependencies: support_dependencies,
  ),
  dependencies: support_dependencies,
)
