# What is installed beside the program. tests/repl/installed.py holds these to the flags of --help.
install_man(
  configure_file(
    input: 'dotlens.1.in',
    output: 'dotlens.1',
    configuration: {'version': meson.project_version()},
  ),
)

data = get_option('datadir')
foreach shell, path : {
  'bash': 'bash-completion/completions/dotlens',
  'fish': 'fish/vendor_completions.d/dotlens.fish',
  'zsh': 'zsh/site-functions/_dotlens',
}
  install_data('completion.' + shell, rename: path, install_dir: data)
endforeach

install_data('../README.md', install_dir: data / 'doc/dotlens')
install_subdir('../docs', install_dir: data / 'doc/dotlens')
