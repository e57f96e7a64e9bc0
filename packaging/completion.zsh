#compdef dotlens
if [[ $words[2] == check ]]; then
  _arguments -s -S \
    '--fix[apply the safe fixes]' \
    '--diff[print the fixes as a patch]' \
    '--unsafe-fixes[take the unsafe fixes too]' \
    '--run[also run each program]' \
    '--seconds=[stop a run after this long]:seconds: ' \
    '--select=[report only these kinds]:kinds: ' \
    '--ignore=[leave these kinds out]:kinds: ' \
    '--explain=[describe a kind]:kind: ' \
    '--format=[choose the output]:format:(text concise json github sarif html)' \
    '--verbose[show notes and what was not checked]' \
    '--project=-[find packages in a project]::project:_files' \
    '*--skip=[run without these packages]:packages: ' \
    '*:file:_files'
  return
fi
if [[ $words[2] == lsp ]]; then
  _arguments -s -S \
    '--stdio[use standard input and output, as always]' \
    '--select=[report only these kinds]:kinds: ' \
    '--ignore=[leave these kinds out]:kinds: ' \
    '--project=-[find packages in a project]::project:_files'
  return
fi
if (($words[(Ie)kernel])); then
  _arguments -s -S '--install[register the kernel with Jupyter]' '*:connection file:_files'
  return
fi
_arguments -s -S \
  '*'{-e+,--eval=}'[run code]:code: ' \
  {-i,--interactive}'[go on to standard input afterwards]' \
  {-t+,--threads=}'[use at most this many threads]:count:(auto)' \
  '--compile=[choose what is compiled]:mode:(no yes all)' \
  '--project=-[find packages in a project]::project:_files' \
  '*--skip=[go on without these packages]:packages: ' \
  '--explain-missing[show which operations each target has]' \
  {-h,--help}'[show the options]' \
  {-v,--version}'[show the version]' \
  '*:file:_files'
