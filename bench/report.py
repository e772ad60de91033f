"""Times `wgtune report` in each format on made-up databases, and the page in Chromium.

Usage: PYTHONPATH=tests/support report.py WGTUNE
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from browser import evaluate
from stored_results import POWERS, every_size, landscape, result, write_archive

FORMATS = ["text", "html", "markdown", "csv", "json", "t4", "c"]
REPEATS = 5

# 40 sizes, as a search at the default effort measures.
SEARCHED = [(x, y) for x in POWERS for y in POWERS if 64 <= x * y <= 1024][:40]


def searches(kernels, sizes, devices):
    return [
        result(
            f"kernel{kernel}",
            landscape(SEARCHED, scale=size + device, samples=9),
            size=(512 * size, 512 * size),
            device=f"GPU {device}",
        )
        for kernel in range(kernels)
        for size in range(1, sizes + 1)
        for device in range(devices)
    ]


def exhaustive():
    return [result(trials=landscape(every_size(4096)), max_items=4096)]


CASES = {
    "12 results": lambda: searches(3, 2, 2),
    "1,000 results": lambda: searches(50, 5, 4),
    "34,720 sizes": exhaustive,
}


def fill_database(tool, db, case):
    archive = write_archive(db.with_suffix(".json"), CASES[case]())
    subprocess.run([tool, "merge", archive, "--db", db], check=True, capture_output=True)


def measure(command):
    """The wall time in milliseconds and the peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss * 1024 / 1e6


def time_formats(tool, db, case):
    for kind in FORMATS:
        runs = [measure([tool, "report", "--db", db, "--format", kind]) for _ in range(REPEATS)]
        milliseconds, megabytes = (statistics.median(column) for column in zip(*runs, strict=True))
        print(f"{case:14} {kind:9} {milliseconds:6.0f} ms {megabytes:5.0f} MB")


def time_page(tool, db, case):
    page = db.with_suffix(".html")
    subprocess.run([tool, "report", "--db", db, "-o", page], check=True)
    drawn, hover, filtered = evaluate(
        page,
        """[
            performance.now() + probe.milliseconds(() => {}),
            probe.milliseconds(() => probe.hover(8, 8)),
            probe.milliseconds(() => probe.filter('kernel1')),
        ]""",
    )
    print(
        f"{case:14} page of {page.stat().st_size / 1e6:.2f} MB: laid out in {drawn:.0f} ms, "
        f"a hover in {hover:.0f} ms, a filter in {filtered:.0f} ms"
    )


def main(tool):
    with tempfile.TemporaryDirectory() as folder:
        databases = {case: Path(folder, f"{number}.db") for number, case in enumerate(CASES)}

        # In another process, since a child's peak memory is never below its parent's.
        with ProcessPoolExecutor(1) as pool:
            for case, db in databases.items():
                pool.submit(fill_database, tool, db, case).result()

        for case, db in databases.items():
            time_formats(tool, db, case)
        for case, db in databases.items():
            if shutil.which("chromium"):
                time_page(tool, db, case)
            else:
                print(f"{case:14} page not timed: Chromium is not installed")


if __name__ == "__main__":
    main(sys.argv[1])
