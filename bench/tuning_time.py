"""Races `wgtune tune` against Kernel Tuner on the default device: whole processes, cold caches.

tuning_time.py WGTUNE [KERNEL:SIZE...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

PEER = [sys.executable, str(Path(__file__).with_name("kernel_tuner_peer.py"))]
CASES = {
    "cpu": ["transpose:2048x2048", "convolution:1024x1024"],
    "gpu": ["transpose:6400x6400", "convolution:4096x4096"],
}
CACHES = ["POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"]


def run_cold(*command: str) -> tuple[float, Any]:
    """The wall time of a command that starts with empty caches, and the JSON that it ends with."""
    with tempfile.TemporaryDirectory() as scratch:
        env = {**os.environ, **dict.fromkeys(CACHES, scratch), "WGTUNE_DB": f"{scratch}/wgtune.db"}
        start = time.perf_counter()
        done = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True)
        return time.perf_counter() - start, json.loads(done.stdout.splitlines()[-1])


def shape_text(local: list[int] | None) -> str:
    return "x".join(map(str, local)) if local else "auto"


def race(wgtune: str, device: str, kernel: str, size: str) -> None:
    ours_s, (ours,) = run_cold(wgtune, "tune", kernel, "--size", size, "--json")
    rows = [("wgtune", ours_s, shape_text(ours["local"]))]
    for variant in ("defaults", "best-case"):
        peer_s, pick = run_cold(*PEER, "tune", kernel, size, device, variant)
        rows.append((f"Kernel Tuner, {variant}", peer_s, shape_text(pick)))

    _, times_ns = run_cold(*PEER, "time", kernel, size, device, *(row[2] for row in rows), "auto")
    print(f"\n{kernel} {size}: auto takes {times_ns[-1] / 1e3:.1f} µs")
    for (name, wall_s, shape), time_ns in zip(rows, times_ns, strict=False):
        print(
            f"  {name:<24}{wall_s:7.2f} s {wall_s / ours_s:5.1f}x   "
            f"picks {shape:<8}{time_ns / 1e3:10.1f} µs",
            flush=True,
        )


def main() -> None:
    wgtune, *cases = sys.argv[1:]
    device = next(row for row in run_cold(wgtune, "devices", "--json")[1] if row["default"])
    print(f"{device['name']}, driver {device['driver']}")
    print(f"the three default kernels: {run_cold(wgtune, 'tune', '--json')[0]:.2f} s", flush=True)

    for case in cases or CASES.get(device["type"], CASES["gpu"]):
        kernel, size = case.split(":")
        race(wgtune, device["name"], kernel, size)


if __name__ == "__main__":
    main()
