"""Made-up results for the tests and the benchmark of reports, which `wgtune merge` stores."""

import hashlib
import json
import math
import statistics

POWERS = [2**n for n in range(11)]


def identity(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def trial(local, median_ns=None, *, noise=0.002, samples=9, **keys):
    """`local` is a list, or None for the baseline. Without a time, give a `status` and `reason`."""
    steps = [2 * n / (samples - 1) - 1 for n in range(samples)] if samples > 1 else [0]
    samples_ns = [round(median_ns * (1 + noise * step)) for step in steps] if median_ns else []
    times = samples_ns and {
        "median_ns": round(statistics.median(samples_ns)),
        "interval_ns": [samples_ns[samples // 8], samples_ns[-1 - samples // 8]],
    }
    return {
        "local": local,
        "build": 0,
        "status": "ok",
        "baseline": local is None,
        "samples_ns": samples_ns,
        **(times or {}),
        **keys,
    }


def transpose_trials(scale=1, **timing):
    """4x64 wins in 100 µs; the driver's choice takes 4 times as long, and 64x4 3.9 times."""
    times_us = {(4, 32): 100.1, (16, 16): 200, (64, 4): 390, (8, 128): 110, (5, 50): 120}
    return [
        trial(None, 400_000 * scale, rank=2, **timing),
        trial([4, 64], 100_000 * scale, rank=1, **timing),
        *(
            trial(list(local), 1000 * us * scale, tied=local == (4, 32), **timing)
            for local, us in times_us.items()
        ),
        trial([2, 2], status="wrong-output", reason="out[3] is 0; expected 1"),
    ]


def landscape(sizes, scale=1, samples=5):
    """Trials of `sizes` on a smooth landscape whose optimum is 4x64."""

    def time_ns(x, y):
        return scale * 100_000 * (1 + math.log2(x / 4) ** 2 / 8 + math.log2(y / 64) ** 2 / 20)

    return [
        trial(None, 400_000 * scale, rank=2),
        trial([4, 64], time_ns(4, 64), rank=1),
        *(trial([x, y], time_ns(x, y), samples=samples) for x, y in sizes if (x, y) != (4, 64)),
    ]


def every_size(max_items):
    return [(x, y) for x in range(1, max_items + 1) for y in range(1, max_items // x + 1)]


def mode_of(local, size):
    if local is None:
        return "auto"
    divides = all(side % part == 0 for side, part in zip(size, local, strict=True))
    return "exact" if divides else "padded"


def result(name="transpose", trials=None, *, size=(2048, 2048), device="Sample GPU", **keys):
    """`params`, `driver`, `max_items` and `kernel_items` are short for what holds them."""
    params = keys.pop("params", [{}])
    max_items = keys.pop("max_items", 1024)
    kernel_items = keys.pop("kernel_items", max_items)
    record = {
        "archive_version": 1,
        "name": name,
        "constants": {},
        "device": device,
        "size": size,
        "check": "verified",
        "legal": 7262,
        "time_us": 1_800_000_000_000_000,
        "stop": "converged",
        "effort": "normal",
        "device_info": {
            "model": identity(device, max_items),
            "vendor": "Sample Vendor",
            "driver": keys.pop("driver", "1.0"),
            "kind": "gpu",
            "compute_units": 16,
            "max_items": max_items,
            "max_sides": [max_items, max_items, 64],
            "local_bytes": 49152,
        },
        "function": "run",
        "options": "",
        "kernel": identity(name),
        "aliases": [],
        "fingerprint": identity(name, size, device),
        **dict.fromkeys(["lookup_only", "range_varies", "drifted", "busy"], False),
        "preferred_items": 32,
        "bytes_moved": 0,
        "copy_bytes_per_s": 0,
        "builds": [
            {
                "params": values,
                "defines": " ".join(f"-D{key}={value}" for key, value in values.items()),
                "id": identity(name, values),
                "kernel_items": kernel_items,
            }
            for values in params
        ],
        "trials": [
            {"mode": mode_of(tried["local"], size), "range": size, **tried}
            for tried in (transpose_trials() if trials is None else trials)
        ],
        **keys,
    }
    return {"id": identity(record), **record}


def write_archive(path, results):
    path.write_text(json.dumps(results))
    return path


def store(wgtune, *results, db=None):
    """Adds the results to the fixture's database, or to `db`, and returns its path."""
    archive = write_archive(wgtune.folder / "results.json", results)
    wgtune.run("merge", archive, "--db", db or wgtune.db)
    archive.unlink()
    return db or wgtune.db
