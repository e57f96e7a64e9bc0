# shellcheck shell=bash
# Completes dotlens's options. Where it offers nothing, bash completes file names.
_dotlens() {
  local word=$2 previous=$3 choices=
  # Bash splits `--compile=no` into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $previous in
  --compile) choices='no yes all' ;;
  -t | --threads) choices=auto ;;
  -e | --eval | --skip) compopt +o default ;;
  *) [[ $word != -* ]] ||
    choices='--eval --interactive --threads --compile --skip --explain-missing --help --version' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _dotlens dotlens
