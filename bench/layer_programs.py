"""Usage: layer_programs.py BUILD [ffmpeg|opencv]

What `wgtune record` and `wgtune run` gain for ffmpeg and OpenCV (1280x720 and 1920x1080): in
each kernel's time, and end to end. Runs alternate, and the figures are medians.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
PIPELINE = Path(__file__).resolve().parent.parent / "tests/programs/opencv_pipeline.py"
ROUNDS = 8
FILTERS = "transpose_opencl,convolution_opencl,avgblur_opencl,sobel_opencl"
PROGRAMS = {
    "ffmpeg": (
        "ffmpeg -v error -init_hw_device opencl=cl:0.0 -filter_hw_device cl "
        "-f lavfi -i testsrc2=size=1280x720 -frames:v 3 "
        f"-vf format=yuv420p,hwupload,{FILTERS},hwdownload,format=yuv420p -f md5 -"
    ).split(),
    "opencv": [sys.executable, PIPELINE, "1920", "1080", "30"],
}


def measure(command, env, folder):
    """The output, and seconds by kernel. Timing kernels stalls the queue, so it is a second run."""
    start = time.perf_counter()
    output = subprocess.check_output(command, env=env)
    wall_s = time.perf_counter() - start

    log = Path(folder, "times")
    timer = {"OPENCL_LAYERS": str(BUILD / "bench/libkernel-time.so"), "KERNEL_TIMES": str(log)}
    subprocess.check_output(command, env={**env, **timer})
    seconds = Counter()
    for kernel, time_ns in map(str.split, log.read_text().splitlines()):
        seconds[kernel] += int(time_ns) / 1e9
    log.unlink()
    return output, {**seconds, "all kernels": seconds.total(), "end to end": wall_s}


def compare(name, command, folder):
    env = {
        "OPENCV_OPENCL_DEVICE": ":ALL:0",
        **os.environ,
        "WGTUNE_DB": f"{folder}/wgtune.db",
        "OPENCV_OPENCL_CACHE_DIR": f"{folder}/opencv",
    }
    expected = subprocess.check_output([BUILD / "wgtune", "record", *command], env=env)

    alone, tuned = [], []
    ways = [([], alone), ([BUILD / "wgtune", "run"], tuned)]
    for _ in range(ROUNDS):
        ways.reverse()
        for prefix, results in ways:
            output, seconds = measure([*prefix, *command], env, folder)
            if output != expected:
                sys.exit(f"{name}: the output differs")
            results.append(seconds)

    print(f"\n{name:20} {'alone':>10} {'wgtune run':>10}  gain (least to most)")
    for row in alone[0]:
        before, after = ([seconds[row] for seconds in results] for results in (alone, tuned))
        gains = [a / b for a, b in zip(before, after, strict=True)]
        print(
            f"{row:20} {statistics.median(before) * 1e3:7.1f} ms "
            f"{statistics.median(after) * 1e3:7.1f} ms  "
            f"{statistics.median(gains):.2f}x ({min(gains):.2f} to {max(gains):.2f})"
        )


for program in sys.argv[2:] or PROGRAMS:
    with tempfile.TemporaryDirectory() as scratch:
        compare(program, PROGRAMS[program], scratch)
