#!/bin/bash
# Usage: BUILD=DIR VERSION=X.Y.Z install.sh install|uninstall PREFIX DESTDIR
# One list of files serves both. Uninstalling removes only those files: with PREFIX=~/.local, the
# user's database lies among them.
set -euo pipefail
shopt -s globstar nullglob
umask 022

action=$1
prefix=$(realpath --canonicalize-missing --no-symlinks -- "${2/#\~\//$HOME/}")
root=$3$prefix
library=libwgtune.so.$VERSION
soname=libwgtune.so.${VERSION%%.*}

# Each of these takes a path under the prefix, and then what goes there.
copy() {
    if [[ $action == install ]]; then
        install -D -m "${3:-644}" -- "$2" "$root/$1"
    else
        rm -f -- "$root/$1"
    fi
}

link() {
    rm -f -- "$root/$1"
    [[ $action != install ]] || ln -s -- "$2" "$root/$1"
}

generate() {
    copy "$1" /dev/null
    [[ $action != install ]] || "${@:2}" >"$root/$1"
}

copy_tree() {
    local file
    for file in "${@:2}"; do
        [[ -d $file ]] || copy "$1/$file" "$file"
    done
}

pkg_config_file() {
    local text
    text=$(<packaging/wgtune.pc.in)
    text=${text/@VERSION@/"$VERSION"}
    echo "${text/@PREFIX@/"${prefix// /\\ }"}"
}

copy bin/wgtune "$BUILD/wgtune" 755
copy bin/wgtune-slurm scripts/slurm.sh 755
copy include/wgtune.h tuner/include/wgtune.h

copy "lib/$library" "$BUILD/libwgtune.so"
link "lib/$soname" "$library"
link lib/libwgtune.so "$soname"
copy lib/libwgtune.a "$BUILD/libwgtune.a"
copy lib/wgtune/libwgtune-layer.so "$BUILD/libwgtune-layer.so"
generate lib/pkgconfig/wgtune.pc pkg_config_file

generate share/man/man1/wgtune.1 packaging/man.sh "$BUILD/wgtune"
copy share/bash-completion/completions/wgtune packaging/completion.bash
copy_tree share/wgtune kernels/*.cl profiles/**/*.json examples/**
copy_tree share/doc/wgtune ./*.md LICENSE docs/**

if [[ $action == uninstall ]]; then
    for folder in "$root"/{lib,share,share/doc}/wgtune; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
fi

# The loader finds /usr/local/lib only through its cache.
if [[ $root == /usr/local && $EUID == 0 ]]; then
    ldconfig
fi
