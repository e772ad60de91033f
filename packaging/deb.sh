#!/bin/bash
# Usage: deb.sh ROOT VERSION FOLDER
# Packs ROOT, where `make install PREFIX=/usr` has put the files, into a .deb in FOLDER.
set -euo pipefail
umask 022

root=$(realpath "$1") version=$2 folder=$3
architecture=$(dpkg --print-architecture)
binaries=("$root/usr/bin/wgtune" "$root/usr/lib/libwgtune.so" "$root"/usr/lib/wgtune/*.so)

strip --strip-unneeded "${binaries[@]}"
gzip -9n "$root/usr/share/man/man1/wgtune.1"
cp LICENSE "$root/usr/share/doc/wgtune/copyright"

# dpkg-shlibdeps insists on a debian/control, though it needs nothing from it.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir "$scratch/debian" "$root/DEBIAN"
touch "$scratch/debian/control"
depends=$(cd "$scratch" && dpkg-shlibdeps -O "${binaries[@]}")

control=$(<packaging/control.in)
control=${control/@VERSION@/"$version"}
control=${control/@ARCHITECTURE@/"$architecture"}
control=${control/@MAINTAINER@/"${DEBFULLNAME:-wgtune} <${DEBEMAIL:-root@localhost}>"}
control=${control/@KIB@/"$(du -sk "$root/usr" | cut -f1)"}
control=${control/@DEPENDS@/"${depends#shlibs:Depends=}"}
echo "$control" >"$root/DEBIAN/control"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"

chmod -R go+rX,go-w "$root"
dpkg-deb --root-owner-group --build "$root" "$folder/wgtune_${version}_$architecture.deb"
