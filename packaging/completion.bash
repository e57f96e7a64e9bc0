# shellcheck shell=bash
# Completes dotlens's options. Where it offers nothing, bash completes file names.
_dotlens() {
  local word=$2 previous=$3 choices=
  local flags='--eval --interactive --threads --compile --project --skip --explain-missing --help --version'
  [[ ${COMP_WORDS[1]} != check ]] ||
    flags='--fix --diff --unsafe-fixes --run --seconds --project --skip --select --ignore --explain --format --verbose --help'
  [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" kernel "* ]] || flags='--install --help'
  [[ ${COMP_WORDS[1]} != lsp ]] || flags='--project --select --ignore --stdio --help'
  # Bash splits `--compile=no` into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $previous in
  --compile) choices='no yes all' ;;
  -t | --threads) choices=auto ;;
  --format) choices='text concise json github sarif html' ;;
  -e | --eval | --skip | --seconds | --select | --ignore | --explain) compopt +o default ;;
  *) [[ $word != -* ]] || choices=$flags ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _dotlens dotlens
