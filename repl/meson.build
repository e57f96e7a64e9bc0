repl_sources = files(
  'complete.c',
  'editor.c',
  'entry.c',
  'help.c',
  'history.c',
  'main.c',
  'piped.c',
  'session.c',
  'symbols.c',
  'terminal.c',
)
repl_dependencies = [introspect, dependency('libedit')]
