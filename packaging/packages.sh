#!/bin/bash
# Where ./dev gets its packages: from apt, from conda-forge, or as the system has them. It reads
# the lists in ./dev.
# shellcheck disable=SC2034,SC2154

conda_environment=${XDG_CACHE_HOME:-$HOME/.cache}/dotlens/environment
# The packages of the conda-forge environment, once it is in use.
conda_contents=

list_requirements() {
  cat <<END
dev: dotlens needs these, with their headers:
  GCC or clang for C and C++, Python 3, meson 1.0, ninja, pkg-config, LLVM 18 to 21,
  tree-sitter 0.20 to 0.26, libedit, SLEEF, the Boehm collector, utf8proc, Jansson, PCRE2, toml++,
  OpenBLAS and the OpenCL headers.
Install them, or else install micromamba, mamba or conda, with which ./dev needs no root.
On Debian: apt-get install ${build_packages[*]}
END
} >&2

# The names that dpkg's packages have or provide, as Debian 13's libssl3t64 provides libssl3.
installed() {
  dpkg-query -Wf '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed //p' |
    tr -s ', ' '\n'
} 2>/dev/null

# absent PACKAGES...: those that are not installed.
absent() { (($# == 0)) || printf '%s\n' "$@" | grep -vxFf <(installed); }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# Asks for no password of a user who could not use sudo anyway.
can_use_apt() {
  command -v apt-get || return
  ((EUID == 0)) && return
  command -v sudo && { sudo -n true || id -nG | grep -qwE 'sudo|admin|wheel'; }
} &>/dev/null

apt_offers() { apt-get install --simulate "$@" &>/dev/null; }

apt_install() {
  echo "dev: installing $*"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@"
}

# install PACKAGES...: for the commands that work only with Debian's packages.
install() {
  local missing
  mapfile -t missing < <(absent "$@")
  ((${#missing[@]})) || return 0
  can_use_apt || {
    echo "dev: this needs Debian's ${missing[*]}, and cannot install them without apt and root"
    exit 1
  }
  as_root apt-get update -qq
  apt_install "${missing[@]}"
} >&2 </dev/null

# provide_by_apt [OPTIONAL PACKAGES...]: fails if apt cannot give what the build needs.
provide_by_apt() {
  local needed wanted package
  mapfile -t needed < <(absent "${build_packages[@]}")
  mapfile -t wanted < <(absent "$@")
  ((${#needed[@]} + ${#wanted[@]})) || return 0
  can_use_apt || return
  as_root apt-get update -qq || return
  apt_offers "${needed[@]}" || return
  if apt_offers "${wanted[@]}"; then needed+=("${wanted[@]}"); else
    for package in "${wanted[@]}"; do apt_offers "$package" && needed+=("$package"); done
  fi
  ((${#needed[@]} == 0)) || apt_install "${needed[@]}" || exit
}

# A shell that has set one up knows it as a function, and exports only its path.
conda_program() {
  local name
  for name in micromamba "${MAMBA_EXE:-mamba}" mamba "${CONDA_EXE:-conda}" conda; do
    type -P "$name" && return
  done
}

# provide_by_conda PACKAGES...: fails if there is no program to do it.
provide_by_conda() {
  local record=$conda_environment/dotlens-packages program verb=create
  if [[ ! -f $record ]] || printf '%s\n' "$@" | grep -qvxFf "$record"; then
    program=$(conda_program) || return
    [[ ! -f $record ]] || verb=install
    echo "dev: installing into $conda_environment, from conda-forge: $*"
    "$program" "$verb" --yes --quiet --prefix "$conda_environment" \
      --override-channels --channel conda-forge "$@" || exit
    printf '%s\n' "$@" >>"$record"
  fi
  conda_contents=$(ls "$conda_environment/conda-meta")
  export PATH=$conda_environment/bin:$PATH CC=gcc CXX=g++
  export PKG_CONFIG_PATH=$conda_environment/lib/pkgconfig:$conda_environment/share/pkgconfig
  # The old kind of path also serves a dlopen that the sanitizers make on the program's behalf.
  export LDFLAGS="-Wl,--disable-new-dtags,-rpath,$conda_environment/lib ${LDFLAGS:-}"
}

# provide FOLDER [tests]: what it takes to build there, and to test. A folder that was built with
# conda-forge stays so. If neither way works, meson looks for what the system has.
provide() {
  local by_apt=() by_conda=("${conda_build_packages[@]}") source=${DOTLENS_PACKAGES:-}
  if [[ ${2:-} == tests ]]; then
    by_apt=("${test_packages[@]}")
    by_conda+=("${conda_test_packages[@]}")
  fi
  [[ $source || ! -s $1/conda-contents ]] || source=conda
  case $source in
  "") provide_by_apt "${by_apt[@]}" || provide_by_conda "${by_conda[@]}" || true ;;
  conda)
    provide_by_conda "${by_conda[@]}" || {
      echo "dev: found none of micromamba, mamba and conda"
      exit 1
    }
    ;;
  system) ;;
  *)
    echo "dev: DOTLENS_PACKAGES takes conda or system, not $source"
    exit 2
    ;;
  esac
} >&2 </dev/null
