#!/bin/bash
# Usage: scripts/test.sh [--all] [PYTEST-ARGUMENT...]
# Installs what is missing, builds, and runs the tests on PoCL under ASan and UBSan.
# --all adds those that need large packages or minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1-} == --all ]]; then
    shift
    scripts/setup.sh build device test heavy
    make -s venv
else
    set -- -m "not heavy" "$@"
    scripts/setup.sh build device test
fi

echo "Building the tests..." >&2
make -s -j"$(nproc)" test-programs
make -s -j"$(nproc)" test-programs SANITIZE=1

# The system's Python sees the packages that were just installed; one from pyenv or conda does not.
exec /usr/bin/python3 -m pytest -q "$@"
