"""Usage: layer_overhead.py BUILD

What the layer adds to a launch and to start-up, from interleaved runs of layer_client.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
SOURCE = Path(__file__).resolve().parent.parent / "kernels/transpose.cl"
TUNED_SIDE, OTHER_SIDE = 64, 48


def client(mode, side):
    return [BUILD / "bench/layer_client", mode, SOURCE, str(side)]


def reported_ns(command, env):
    return int(subprocess.check_output(command, env=env).split()[0])


def wall_ns(command, env):
    start = time.perf_counter_ns()
    subprocess.run(command, env=env, capture_output=True, check=True)
    return time.perf_counter_ns() - start


def compare(title, measure, alone, layered, rounds):
    pairs = [(measure(*alone), measure(*layered)) for _ in range(rounds)]
    low, added, high = statistics.quantiles([after - before for before, after in pairs])
    base = statistics.median(before for before, _ in pairs)
    scale, unit = (1, "ns") if base < 1e5 else (1e6, "ms")
    print(
        f"{title:32} {base / scale:7.1f} {unit} alone, {added / scale:+7.1f} {unit} "
        f"(quartiles {low / scale:+.1f} to {high / scale:+.1f})"
    )


with tempfile.TemporaryDirectory() as folder:
    plain = {**os.environ, "WGTUNE_DB": f"{folder}/wgtune.db"}
    layer = {**plain, "OPENCL_LAYERS": str(BUILD / "libwgtune-layer.so")}
    start = client("start", TUNED_SIDE)
    subprocess.run([BUILD / "wgtune", "record", *start], env=plain, capture_output=True, check=True)

    for title, side in ("launch, stored size", TUNED_SIDE), ("launch, other size", OTHER_SIDE):
        launch = client("launch", side)
        compare(title, reported_ns, (launch, plain), (launch, layer), 15)

    run = [BUILD / "wgtune", "run", *start]
    compare("start-up to first launch, layer", reported_ns, (start, plain), (start, layer), 41)
    compare("whole process, wgtune run", wall_ns, (start, plain), (run, plain), 41)
