"""Tunes the bundled kernels, then times the winners beside a copy, CLBlast and OpenCV.

The winners are built and launched here from what `wgtune query` says, as any program would. All
contenders of one job take turns in one process, so that they meet the same noise.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from kernel_contenders import Device, Unavailable

SIZES = ["342x129", "1920x1080", "4099x4099", "6400x6400"]
ROUNDS = 15
MIN_ROUNDS = 5
ROUNDS_LIMIT_S = 5

# What is compared: the ratio is the time of the second over the time of the first.
RATIOS = [
    ("transpose-fast", "float copy"),
    ("transpose-fast", "transpose"),
    ("transpose-fast", "CLBlast Somatcopy"),
    ("transpose-fast", "OpenCV transpose"),
    ("scale-fast", "byte copy"),
    ("convolution-fast", "float copy"),
    ("convolution-fast", "convolution"),
    ("convolution-fast", "OpenCV filter2D"),
    ("convolution-separable", "float copy"),
    ("convolution-separable", "OpenCV sepFilter2D"),
    ("hough-fast", "hough"),
]


class Job:
    """The contenders at one size. Each method yields the names and makers of one family."""

    def __init__(self, options, device, size):
        self.options, self.device, self.size = options, device, size
        self.width, self.height = map(int, size.split("x"))
        self.sides = (np.int32(self.width), np.int32(self.height))
        self.random = np.random.default_rng(1)

    def tuned(self, name, args, expected, *settings):
        def wgtune(command, *words):
            tool = [self.options.build / "wgtune", command, name, "--db", self.options.db]
            words = [*tool, "--size", self.size, "--json", *settings, *words]
            return subprocess.run(words, capture_output=True, text=True, check=False)

        def answer():
            return json.loads(wgtune("query", "--padded").stdout)

        if answer()["match"] != "exact":
            start_s = time.monotonic()
            done = wgtune("tune", "--effort", self.options.effort)
            if done.returncode != 0:
                raise SystemExit(done.stderr)
            print(
                f"{name} {self.size}: tuned in {time.monotonic() - start_s:.1f} s", file=sys.stderr
            )

        found = answer()
        print(f"{name} {self.size}: {found['local']} {found['params']}", file=sys.stderr)
        return self.device.bundled(name, found, args, expected)

    def copies(self, name, data, buffers):
        setting = ("--set", f"item_bytes={data.itemsize}")
        yield name, lambda: self.tuned("copy", [*buffers, np.uint64(data.nbytes)], data, *setting)
        yield f"{name}, by the driver", lambda: self.device.driver_copy(*buffers, data)

    def floats(self):
        data = self.random.random((self.height, self.width), dtype=np.float32)
        return data, (self.device.buffer(data), self.device.buffer(data))

    def transpose(self):
        data, buffers = self.floats()
        turned = data.T.copy()

        yield from self.copies("float copy", data, buffers)
        yield "transpose", lambda: self.tuned("transpose", [*buffers, *self.sides], turned)
        yield (
            "transpose-fast",
            lambda: self.tuned("transpose-fast", [*buffers, *self.sides], turned),
        )
        yield "CLBlast Somatcopy", lambda: self.device.clblast_transpose(*buffers, turned)
        yield (
            "OpenCV transpose",
            lambda: self.device.opencv(lambda cv, *io: cv.transpose(*io), data, turned),
        )

    def convolution(self):
        data, buffers = self.floats()
        across, down = lines = self.random.random((2, 5), dtype=np.float32)
        square = np.outer(down, across)

        padded = np.pad(data, 2, mode="edge")
        rows = sum(weight * padded[:, i : i + self.width] for i, weight in enumerate(across))
        expected = sum(weight * rows[j : j + self.height] for j, weight in enumerate(down))

        def ours(name, mask, *more):
            args = [*buffers, self.device.buffer(mask), *self.sides, *more]
            return name, lambda: self.tuned(name, args, expected)

        def filter_2d(cv, source, target):
            cv.filter2D(source, -1, square, target, borderType=cv.BORDER_REPLICATE)

        def sep_filter_2d(cv, source, target):
            cv.sepFilter2D(source, -1, across, down, target, borderType=cv.BORDER_REPLICATE)

        yield from self.copies("float copy", data, buffers)
        yield ours("convolution", square, np.int32(2))
        yield ours("convolution-fast", square)
        yield ours("convolution-separable", lines)
        yield "OpenCV filter2D", lambda: self.device.opencv(filter_2d, data, expected)
        yield "OpenCV sepFilter2D", lambda: self.device.opencv(sep_filter_2d, data, expected)

    def scale(self):
        data = self.random.integers(0, 256, self.width * self.height, dtype=np.uint8)
        buffers = (self.device.buffer(data), self.device.buffer(data))

        yield from self.copies("byte copy", data, buffers)
        yield (
            "scale-fast",
            lambda: self.tuned("scale-fast", [*buffers, np.uint64(data.size)], 2 * data),
        )

    def circles(self, radius):
        """As many as the profiles draw, but in other places."""
        pixels = np.zeros((self.height, self.width), np.uint8)
        turn = np.linspace(0, 2 * np.pi, 7 * radius)

        def place(side):
            margin = radius if side > 2 * radius else 0
            return self.random.integers(margin, side - margin)

        for _ in range(max(1, (self.width + self.height) // 340)):
            x = np.rint(place(self.width) + radius * np.cos(turn)).astype(int)
            y = np.rint(place(self.height) + radius * np.sin(turn)).astype(int)
            inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
            pixels[y[inside], x[inside]] = 255
        return pixels

    def hough(self):
        low, high, angles = np.int32([90, 109, 360])
        turn = 2 * np.pi * np.arange(angles) / angles
        directions = np.rint(2**14 * np.stack([np.cos(turn), np.sin(turn)], 1)).astype(np.int32)

        middle = high + 16
        side = 2 * middle + 1
        pattern = np.zeros((side, side), np.uint16)
        for radius in range(low, high + 1):
            x, y = (middle - ((radius * directions + 2**13) >> 14)).T
            np.add.at(pattern, (y, x), 1)

        pixels = self.circles(100)
        expected = np.zeros((self.height + 2 * middle, self.width + 2 * middle), np.int32)
        for y, x in np.argwhere(pixels):
            expected[y : y + side, x : x + side] += pattern
        expected = expected[middle:-middle, middle:-middle].copy()

        buffer, votes = self.device.buffer, self.device.buffer(expected)
        naive = [
            self.device.image(pixels),
            votes,
            buffer(directions),
            *self.sides,
            low,
            high,
            angles,
        ]
        fast = [buffer(pixels), votes, buffer(pattern), *self.sides, high]
        yield "hough", lambda: self.tuned("hough", naive, expected)
        yield "hough-fast", lambda: self.tuned("hough-fast", fast, expected)


FAMILIES = {
    family.__name__: family for family in (Job.transpose, Job.scale, Job.convolution, Job.hough)
}


def race(entries):
    """The median time of each contender that can run."""
    contenders = []
    for name, make in entries:
        try:
            contenders.append((name, make(), []))
        except Unavailable as reason:
            print(f"{name} cannot run here: {reason}", file=sys.stderr)

    deadline_s = time.monotonic() + ROUNDS_LIMIT_S
    for done in range(ROUNDS):
        if done >= MIN_ROUNDS and time.monotonic() > deadline_s:
            break
        for _, launch, samples_ns in contenders:
            launch()  # so that the caches hold this contender's data, not its neighbour's
            samples_ns.append(launch())

    return {name: statistics.median(samples_ns) for name, _, samples_ns in contenders}


def print_table(title, sizes, rows):
    print(f"\n| {title} | {' | '.join(sizes)} |\n| --- |{' ---: |' * len(sizes)}")
    for label, cells in rows.items():
        print(f"| {label} | {' | '.join(cells.get(size, 'n/a') for size in sizes)} |")


def parse_options(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="the folder of the binaries")
    parser.add_argument("--size", action="append", help=f"WxH; default {' '.join(SIZES)}")
    parser.add_argument("--only", action="append", choices=FAMILIES)
    parser.add_argument("--effort", default="normal", help="of the tuning")
    parser.add_argument(
        "--db", default=scratch / "wgtune.db", help="results in it are not tuned again"
    )
    return parser.parse_args()


def main(scratch):
    # Unless the caller names caches, each profile's first tuning time is that of a cold start.
    for cache in ("POCL_CACHE_DIR", "CUDA_CACHE_PATH"):
        os.environ.setdefault(cache, str(scratch / cache))

    options = parse_options(scratch)
    sizes = options.size or SIZES
    device = Device(options.build.resolve() / "bench/kernel_clock.so")

    times, ratios = {}, {}
    for family in options.only or FAMILIES:
        for size in sizes:
            medians_ns = race(FAMILIES[family](Job(options, device, size)))
            for name, median_ns in medians_ns.items():
                times.setdefault(name, {}).setdefault(size, f"{median_ns / 1000:,.1f}")

            for ours, other in RATIOS:
                if ours in medians_ns and other in medians_ns:
                    ratio = medians_ns[other] / medians_ns[ours]
                    word, cell = (
                        ("of", f"{ratio:.0%}")
                        if "copy" in other.split()
                        else ("over", f"{ratio:.1f}x")
                    )
                    ratios.setdefault(f"{ours} {word} {other}", {})[size] = cell

    print(device.device.name)
    print_table("kernel time, µs", sizes, times)
    print_table("speed", sizes, ratios)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
