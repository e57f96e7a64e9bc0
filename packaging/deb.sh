#!/bin/bash
# usage: deb.sh BUILD OUTPUT
# Packs what the finished meson build in BUILD installs into a .deb in the folder OUTPUT, and prints
# its path.
set -euo pipefail
umask 022

build=$(realpath "$1") output=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The program holds no path, so a tree made for any prefix can move to /usr.
meson install -C "$build" --no-rebuild --quiet --strip --destdir "$scratch/staged" >&2
program=$(find staged -path '*/bin/dotlens')
mkdir -p tree/DEBIAN
mv "${program%/bin/dotlens}" tree/usr
mv tree/usr/share/zsh/{site-functions,vendor-completions} # where Debian's zsh looks
gzip -9n tree/usr/share/man/man1/dotlens.1

# dpkg-shlibdeps wants a source package around it, and cannot see what dlopen loads.
mkdir debian
touch debian/control
linked=$(dpkg-shlibdeps -O tree/usr/bin/dotlens)
loaded='libpcre2-8-0, libopenblas0-pthread | libopenblas0, ocl-icd-libopencl1 | libopencl1, libzmq5, libssl3'
version=$(tree/usr/bin/dotlens --version)
architecture=$(dpkg --print-architecture)

cat >tree/DEBIAN/control <<END
Package: dotlens
Version: ${version#dotlens }
Architecture: $architecture
Maintainer: The dotlens project
Installed-Size: $(du -sk tree/usr | cut -f1)
Depends: ${linked#shlibs:Depends=}, $loaded
Recommends: less
Suggests: pocl-opencl-icd | opencl-icd
Section: devel
Priority: optional
Description: REPL for Julia's dotted broadcasting that shows every stage
 dotlens runs a subset of Julia, compiles dotted expressions to fused,
 vectorised loops, and explains them. On x86-64 it needs AVX2.
END
(cd tree && find usr -type f -exec md5sum {} + | sort -k2) >tree/DEBIAN/md5sums

package=$output/dotlens_${version#dotlens }_$architecture.deb
dpkg-deb --root-owner-group --build tree "$package" >&2
echo "$package"
