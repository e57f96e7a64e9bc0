#!/bin/bash
# usage: aarch64.sh FOLDER PACKAGES...
# Unpacks Debian's arm64 PACKAGES in FOLDER, builds dotlens against them there, and tests it under qemu.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
folder=$(realpath "$1")
system=$folder/system
libraries=/usr/lib/aarch64-linux-gnu

unpack() {
  rm -rf "$system.part"
  # shellcheck source=/dev/null
  mmdebstrap --variant=extract --architectures=arm64 --include="$*" \
    "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$system.part"
  # An absolute link would lead to the host's files.
  find "$system.part" -type l -lname '/*' -print0 | while read -rd '' link; do
    ln -sfnr "$system.part$(readlink "$link")" "$link"
  done
  mv "$system.part" "$system"
}

# script NAME COMMAND...: a program in the folder that runs the command.
script() {
  printf '#!/bin/bash\nexec %s "$@"\n' "${*:2}" >"$folder/$1"
  chmod +x "$folder/$1"
}

configure() {
  script emulate qemu-aarch64 -cpu neoverse-n1 -L "${system@Q}" -E LD_LIBRARY_PATH=$libraries/openblas-pthread
  script llvm-config "${folder@Q}/emulate" "${system@Q}/usr/lib/llvm-19/bin/llvm-config"
  script emulated-dotlens "${folder@Q}/emulate" "${folder@Q}/dotlens"
  cat >"$folder/cross.ini" <<END
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$system']
cpp = ['aarch64-linux-gnu-g++', '--sysroot=$system']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = '$folder/emulate'
[properties]
sys_root = '$system'
pkg_config_libdir = ['$system$libraries/pkgconfig', '$system/usr/share/pkgconfig']
END
  meson setup "$folder" "$root" --cross-file "$folder/cross.ini" -Dllvm_config="$folder/llvm-config" -Dwerror=true
}

[[ -d $system ]] || unpack "${@:2}"
[[ -f $folder/build.ninja ]] || configure
ninja -C "$folder" dotlens

export DOTLENS=$folder/emulated-dotlens
cd "$root/tests"
shopt -s extglob
status=0

# conform MODE ARGUMENTS...: some files at a time on each core, since qemu is slow.
conform() {
  printf '%s\0' "${files[@]}" | xargs -0 -n8 -P"$(nproc)" \
    python3 conformance/run.py check --timeout 1200 "${@:2}" "${DOTLENS@Q} --compile=$1" || status=1
}

files=(conformance/cases/*/*.txt)
conform all
files=(conformance/cases/!(compiler)/*.txt)
conform no --skip-long
for program in compiler/*.jl; do
  echo "$program"
  "$DOTLENS" --compile=all --threads=2 "$program" "$folder/scratch.jl" || status=1
done
python3 differential/run.py tiers "$DOTLENS" --first 33 --count 64 || status=1
for program in compiler/indexed_loops.py math/accuracy.py; do python3 "$program" || status=1; done
exit $status
