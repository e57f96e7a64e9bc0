# Only its header: the library is loaded on first use.
compiler.has_header('CL/cl.h', required: true)

backend_sources += files(
  'library.c',
  'run.c',
)
