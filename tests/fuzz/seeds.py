"""Usage: seeds.py FOLDER. Writes the fuzzers' first inputs, and the files that those name."""

import json
import sys
from pathlib import Path

import numpy as np
from data_files import npy, png

ROOT = Path(__file__).resolve().parents[2]
GRID = np.arange(12).reshape(3, 4)
SOURCE = b'#include "a.h"\n/* #include <b.h> */\n#define F "a.h"\n#include F\r\n'

EVERY_KEY = {
    "name": "all",
    "source": "k.cl",
    "kernel": "k",
    "options": '-I "x y" -D A=1 -w',
    "offset": [1, 2],
    "aliases": ["0" * 32],
    "args": [
        {"name": "a", "type": "half3*", "count": 4, "fill": {"file": "a.npy"}, "hidden": True},
        {"name": "b", "type": "int*", "within": "a", "offset_bytes": 4, "count": 2},
        {"name": "c", "type": "struct*", "element_bytes": 12, "count": 8, "expected": "a.npy"},
        {"name": "d", "type": "struct", "bytes": "00 ff"},
        {"name": "e", "type": "long*", "null": True},
        {"name": "f", "type": "image2d_t", "channels": "RG", "data_type": "unorm_int8"},
        {"name": "g", "type": "sampler_t", "normalized": True, "addressing": "repeat"},
        {"name": "h", "type": "double*", "count": 9, "fill": {"random": [-1e300, "1.5f"]}},
    ],
}


def profiles():
    yield json.dumps(EVERY_KEY).encode()
    for path in sorted([*ROOT.glob("profiles/*.json"), *ROOT.glob("examples/profiles/*.json")]):
        profile = {**json.loads(path.read_text()), "source": "k.cl", "$schema": ""}
        yield json.dumps(profile).replace("/", "+").encode()


def for_targets(files):
    """Each file, behind the bytes that choose a few targets of 12 values (see fuzz.h)."""
    targets = [(9, 11, 0), (1, 11, 9), (6, 11, 2), (8 + 22, 3, 0), (1 + 33, 11, 1), (1, 47, 4)]
    return [bytes(target) + file for file in files for target in targets]


def recording():
    results = [
        {
            "configuration": {"block_size_x": x, "block_size_y": 2, "vec": x % 3, "mode": "a"},
            "times": {"runtimes": [x / 7, x / 6]},
            "measurements": [{"name": "time", "value": x / 7}],
            "invalidity": "correct" if x < 16 else "runtime",
        }
        for x in (1, 2, 4, 8, 16)
    ]
    metadata = {"timeunit": "milliseconds", "problem_size": [64, 8]}
    return json.dumps({"metadata": metadata, "results": results}).encode()


def main():
    folder = Path(sys.argv[1])
    arrays = [GRID.astype(kind) for kind in ("<f4", ">i8", "u1", "?", "c8", "f2")]
    seeds = {
        "profile": profiles(),
        "expression": [b"ceil_div(a, 2) << e ? -b % c : ~0x1f", b"min(1.5f, d) / 1e9 >= !c || 07"],
        "size": [b"4x64", b"auto", "4\N{MULTIPLICATION SIGN}4,16".encode()],
        "source": [b'-DF=\\"a.h\\" -I . -U X -g\n' + SOURCE],
        "npy": for_targets([npy(GRID.T, (2, 0)), *map(npy, arrays)]),
        "pgm": for_targets([b"P5 4 3 999\n" + bytes(24), b"P2\n# a\n4 3 9\n" + b"1 " * 12]),
        "png": for_targets([png(np.ones((3, 4, n), t)) for n in (1, 4) for t in ("u1", "u2")]),
        "t4": [recording()],
    }

    for target, inputs in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / target / f"seed-{number}").write_bytes(data)

    for name, data in {"k.cl": SOURCE, "a.h": b'#include "k.cl"', "a.npy": npy(GRID)}.items():
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    main()
