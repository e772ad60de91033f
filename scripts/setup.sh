#!/bin/bash
# Usage: scripts/setup.sh [GROUP...]
# Installs what is missing of each group, on Debian and Ubuntu. Elsewhere it says what to install.
#   build   the compiler and the libraries (the default)
#   device  PoCL, an OpenCL driver for the CPU
#   test    what scripts/test.sh needs
#   heavy   what scripts/test.sh --all needs as well
#   lint    what `make lint` needs
#   venv    Python's virtual environments, for `make bench` and `make lint`
set -euo pipefail

declare -A packages=(
    [build]="gcc make libc6-dev ocl-icd-opencl-dev opencl-c-headers libsqlite3-dev libcjson-dev
             libpng-dev zlib1g-dev libxxhash-dev"
    [device]="pocl-opencl-icd"
    [test]="binutils g++ libcmocka-dev oclgrind pkgconf sqlite3 python3-pytest python3-numpy
            python3-jsonschema python3-pyopencl"
    [heavy]="chromium clang dpkg-dev ffmpeg git libclang-rt-dev libclblast-dev man-db munge
             python3-pip python3-setuptools python3-wheel slurm-client slurmctld slurmd"
    [lint]="clang-format clang-tidy libclblast-dev libcmocka-dev shellcheck"
    [venv]="python3-venv"
)

say() {
    echo "setup: $*" >&2
}

# Libraries that came from somewhere else than the package manager count too.
can_build() {
    local scratch status=0
    command -v make >/dev/null || return 1

    scratch=$(mktemp)
    {
        printf '#include <%s>\n' CL/cl.h CL/cl_layer.h sqlite3.h cjson/cJSON.h png.h zlib.h xxhash.h
        echo 'int main(void) { return 0; }'
    } | "${CC:-cc}" -x c - -o "$scratch" -lOpenCL -lsqlite3 -lcjson -lpng -lz 2>/dev/null || status=1

    rm -f "$scratch"
    return "$status"
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

is_offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

apt_get() {
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)

    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o Acquire::Retries=3 \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@" >&2
}

install_packages() {
    local package offered=()

    if [[ $EUID != 0 ]] && ! command -v sudo >/dev/null; then
        say "as root, run: apt-get update && apt-get install $*"
        exit 1
    fi

    say "installing $*"
    # One broken third-party source fails the update, though the others were read.
    apt_get update || say "going on with the package lists that could be read"

    for package; do
        if is_offered "$package"; then
            offered+=("$package")
        else
            say "this system offers no package $package; install that program another way"
        fi
    done

    ((${#offered[@]} == 0)) || apt_get install --no-install-recommends "${offered[@]}"
}

wanted=()
for group in "${@:-build}"; do
    if [[ ! -v packages[$group] ]]; then
        say "unknown group \"$group\"; choose from build, device, test, heavy, lint and venv"
        exit 2
    fi
    if [[ $group != build ]] || ! can_build; then
        read -r -d '' -a names <<<"${packages[$group]}" || true
        wanted+=("${names[@]}")
    fi
done

if command -v apt-get >/dev/null; then
    missing=()
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
elif ((${#wanted[@]})); then
    say "without apt-get nothing is installed for you. You need what Debian calls:"
    printf '  %s\n' "${wanted[@]}" >&2
fi

if [[ " ${*:-build} " == *" build "* ]] && ! can_build; then
    say "a C compiler, make or one of the libraries is still missing"
    exit 1
fi
