#!/bin/bash
# Usage: scripts/run.sh [TUNE-ARGUMENT...]
# Installs what is missing, builds, tunes, and lets a second program find the result.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "$0")")")
wgtune=$root/build/wgtune

# The example program transposes on the default device, so it follows only a search for that.
show_lookup() {
    local profiles=() sides=()

    while (($#)); do
        [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
        case $1 in
        --device | --json | --help | -h) return ;;
        --force | --) ;;
        --db) export WGTUNE_DB=$2 && shift ;;
        --size) read -r -a sides <<<"${2//[^0-9]/ }" && shift ;;
        --*) shift ;;
        *) profiles+=("$1") ;;
        esac
        shift
    done
    [[ " ${profiles[*]:-transpose} " == *" transpose "* ]] || return 0

    printf '\nA second program, examples/lookup, launches with the stored size:\n'
    "$root/build/examples/lookup" "$root/kernels/transpose.cl" "${sides[@]:0:2}"
}

"$root/scripts/setup.sh" build

make -C "$root" -s --question || echo "Building..." >&2
make -C "$root" -s -j"$(nproc)" >&2

# Its message says why there is no device, which matters to those who own a GPU.
"$wgtune" devices >/dev/null || "$root/scripts/setup.sh" device

"$wgtune" tune "$@"
show_lookup "$@"
