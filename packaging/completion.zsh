#compdef dotlens
_arguments -s -S \
  '*'{-e+,--eval=}'[run code]:code: ' \
  {-i,--interactive}'[go on to standard input afterwards]' \
  {-t+,--threads=}'[use at most this many threads]:count:(auto)' \
  '--compile=[choose what is compiled]:mode:(no yes all)' \
  '*--skip=[go on without these packages]:packages: ' \
  '--explain-missing[show which operations each target has]' \
  {-h,--help}'[show the options]' \
  {-v,--version}'[show the version]' \
  '*:file:_files'
