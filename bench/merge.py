"""Times `merge` and `report --format json` on made-up results. Usage: merge.py WGTUNE"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from archives import make_run, make_trial

# Runs, and trials in each.
CASES = [(1_000, 30), (10_000, 30), (1, 35_000)]


def write_runs(path: Path, run_count: int, trial_count: int) -> None:
    """A line at a time, since a child's peak memory starts from this process's."""
    with path.open("w") as out:
        for number in range(run_count):
            head = json.dumps(make_run(f"kernel{number}")).removesuffix("]}")
            out.write(("," if number else "[") + head)
            for n in range(trial_count - 2):
                trial = make_trial([1 + n % 256, 1 + n // 256], (64, 64), 5000 + n, mode="padded")
                out.write("," + json.dumps(trial))
            out.write("]}\n")
        out.write("]")


def measure(*command: str | Path) -> str:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start

    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return f"{seconds:.2f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def main(wgtune: str) -> None:
    print("| runs × trials | JSON | merge JSON | merge a database | write JSON |")
    print("| --- | --- | --- | --- | --- |")

    for run_count, trial_count in CASES:
        with tempfile.TemporaryDirectory() as folder:
            source, first, second, out = (Path(folder, name) for name in "abcd")
            write_runs(source, run_count, trial_count)
            figures = [
                measure(wgtune, "merge", source, "--db", first),
                measure(wgtune, "merge", first, "--db", second),
                measure(wgtune, "report", "--format", "json", "--db", second, "-o", out),
            ]
            size = f"{out.stat().st_size / 2**20:.1f} MiB"
            print(f"| {run_count:,} × {trial_count:,} | {size} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main(sys.argv[1])
