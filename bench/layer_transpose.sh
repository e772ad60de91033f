#!/bin/bash
# Usage: bench/layer_transpose.sh [SIDE...]
# The kernel time of an unmodified naive transpose, alone and under `wgtune run`, on the first GPU
# or else the first device. It needs only $BUILD/wgtune, its layer and $BUILD/bench/layer_client.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${BUILD:-build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WGTUNE_DB=$scratch/wgtune.db
(($# > 0)) || set -- 6400 4099

for side; do
    client=("$build/bench/layer_client" transpose kernels/transpose.cl "$side")
    "$build/wgtune" record -- "${client[@]}" >/dev/null

    read -r alone_ns alone_output < <("${client[@]}")
    read -r tuned_ns tuned_output < <("$build/wgtune" run -- "${client[@]}")
    if [[ $alone_output != "$tuned_output" ]]; then
        echo "The output at ${side}x$side differs under wgtune run." >&2
        exit 1
    fi

    awk -v side="$side" -v alone="$alone_ns" -v tuned="$tuned_ns" 'BEGIN {
        printf "transpose %dx%d: alone %.1f us, under wgtune run %.1f us, %.2fx, same output\n",
            side, side, alone / 1000, tuned / 1000, alone / tuned
    }'
done
