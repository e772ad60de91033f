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
PROCESSES, STARTS = 7, 61


def client(mode, side):
    return [BUILD / "bench/layer_client", mode, SOURCE, str(side)]


def reported_ns(command, env):
    return int(subprocess.check_output(command, env=env).split()[0])


def wall_ns(command, env):
    start = time.perf_counter_ns()
    subprocess.run(command, env=env, capture_output=True, check=True)
    return time.perf_counter_ns() - start


def compare_starts(title, measure, alone, layered):
    pairs = [(measure(*alone) / 1e6, measure(*layered) / 1e6) for _ in range(STARTS)]
    low, added, high = statistics.quantiles([after - before for before, after in pairs])
    base = statistics.median(before for before, _ in pairs)
    print(f"{title:32} {added:+.1f} ms on {base:.1f} ms (quartiles {low:+.1f} to {high:+.1f})")


with tempfile.TemporaryDirectory() as folder:
    plain = {**os.environ, "WGTUNE_DB": f"{folder}/wgtune.db"}
    layer = {**plain, "OPENCL_LAYERS": str(BUILD / "libwgtune-layer.so")}
    start = client("start", TUNED_SIDE)
    subprocess.run([BUILD / "wgtune", "record", *start], env=plain, capture_output=True, check=True)

    for title, side, env in (
        ("launch, the loader alone", TUNED_SIDE, plain),
        ("launch, stored size", TUNED_SIDE, layer),
        ("launch, other size", OTHER_SIDE, layer),
    ):
        added = sorted(reported_ns(client("launch", side), env) for _ in range(PROCESSES))
        print(f"{title:32} {statistics.median(added):+} ns ({added[0]:+} to {added[-1]:+})")

    run = [BUILD / "wgtune", "run", *start]
    compare_starts("start-up to first launch, layer", reported_ns, (start, plain), (start, layer))
    compare_starts("whole process, wgtune run", wall_ns, (start, plain), (run, plain))
