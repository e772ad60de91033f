"""Made-up runs in the format of `wgtune report --format json`."""

import hashlib
import json


def digits(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def make_trial(local, size, time_ns, **keys):
    return {
        "local": local,
        "mode": "exact" if local else "auto",
        "build": 0,
        "range": list(size),
        "status": "ok",
        "median_ns": time_ns,
        "interval_ns": [time_ns - 1, time_ns + 1],
        "samples_ns": [time_ns + 1, time_ns, time_ns - 1],
        **keys,
    }


def make_run(name="blur", size=(64, 64), local=(4, 16), time_us=1, device="Card A", **keys):
    kernel = digits("kernel", name)
    return {
        "archive_version": 1,
        "name": name,
        "constants": {},
        "device": device,
        "size": list(size),
        "check": "verified",
        "legal": 49,
        "id": digits(name, size, local, time_us, device),
        "time_us": time_us,
        "stop": "converged",
        "effort": "normal",
        "device_info": {
            "model": digits("model", device),
            "vendor": "Maker",
            "driver": "1.0",
            "kind": "gpu",
            "compute_units": 8,
            "max_items": 256,
            "max_sides": [256, 256, 64],
            "local_bytes": 32768,
        },
        "function": "run",
        "options": "",
        "kernel": kernel,
        "aliases": [],
        "fingerprint": digits("fingerprint", name, size, device),
        "lookup_only": False,
        "range_varies": False,
        "drifted": False,
        "busy": False,
        "preferred_items": 32,
        "bytes_moved": 0,
        "copy_bytes_per_s": 0,
        "builds": [{"params": {}, "defines": "", "id": kernel}],
        "trials": [
            make_trial(None, size, 9000, rank=2, baseline=True),
            make_trial(list(local), size, 3000, rank=1),
        ],
        **keys,
    }


def write_archive(path, *runs):
    path.write_text(json.dumps(runs, indent=1))
    return path
