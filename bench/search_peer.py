"""Kernel Tuner's regret on T4 files, in its simulation mode, to set beside search_regret's."""

import argparse
import gzip
import json
import random
import statistics
import tempfile
import warnings
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel

SIDES = ("block_size_x", "block_size_y", "block_size_z")


def read_medians(path):
    """The names of the keys, and each configuration's median time, or None if it failed."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        results = json.load(file)["results"]

    names = list(results[0]["configuration"])
    medians = {}
    for result in results:
        runtimes = result["times"].get("runtimes")
        values = tuple(result["configuration"][name] for name in names)
        medians[values] = statistics.median(runtimes) if runtimes else None
    return names, medians


def has_power_of_two_sides(names, values):
    return all(v & (v - 1) == 0 for name, v in zip(names, values, strict=True) if name in SIDES)


def write_cache(path, choices, medians):
    """Kernel Tuner simulates from its own cache format, in which a time has no noise."""
    entries = {}
    for values, median in medians.items():
        outcome = {"time": median} if median else {"__error__": "RuntimeFailedConfig"}
        entries[",".join(map(str, values))] = dict(zip(choices, values, strict=True)) | outcome

    header = {"device_name": "recorded", "kernel_name": "run", "problem_size": [1]}
    keys = {"tune_params_keys": list(choices), "tune_params": choices, "objective": "time"}
    path.write_text(json.dumps(header | keys | {"cache": entries}))


def picked_time(cache, choices, medians, options, seed):
    def is_recorded(*values):
        # Kernel Tuner passes the values one by one while it builds its space, and later as a dict.
        if isinstance(values[0], dict):
            values = tuple(values[0][name] for name in choices)
        return values in medians

    random.seed(seed)
    np.random.seed(seed)
    results, _ = tune_kernel(
        "run",
        "__kernel void run() {}",
        [1],
        [],
        choices,
        restrictions=is_recorded,
        strategy=options.strategy,
        strategy_options={"max_fevals": options.evaluations},
        cache=str(cache),
        simulation_mode=True,
        quiet=True,
    )
    return min(result["time"] for result in results if isinstance(result.get("time"), float))


def mean_regret(path, options):
    names, medians = read_medians(path)
    best = min(filter(None, medians.values()))
    if options.powers_of_two:
        medians = {key: ms for key, ms in medians.items() if has_power_of_two_sides(names, key)}
    choices = {name: sorted({key[at] for key in medians}) for at, name in enumerate(names)}

    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder) / "cache.json"
        write_cache(cache, choices, medians)
        picks = [picked_time(cache, choices, medians, options, s) for s in range(options.seeds)]
    return statistics.mean(picks) / best - 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategy", required=True)
    parser.add_argument("--evaluations", type=int, required=True)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--powers-of-two", action="store_true", help="offer no other sizes")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    warnings.simplefilter("ignore")
    regret = statistics.mean(mean_regret(path, options) for path in options.files)
    label = f"Kernel Tuner, {options.strategy}"
    print(f"{label:44} {regret:7.2%} {options.evaluations:11}")


if __name__ == "__main__":
    main()
