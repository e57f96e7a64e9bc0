repl_sources = files(
  'check.c',
  'complete.c',
  'editor.c',
  'entry.c',
  'help.c',
  'history.c',
  'keyboard.c',
  'main.c',
  'piped.c',
  'screen.c',
  'search.c',
  'session.c',
  'symbols.c',
  'terminal.c',
)
repl_dependencies = [introspect, dependency('libedit')]
