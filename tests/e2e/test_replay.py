"""wgtune replay, on T4 files as other tuners write them."""

import gzip
import json
import math

import pytest


def result(configuration, runtimes):
    return {
        "configuration": configuration,
        "times": {"runtimes": runtimes},
        "invalidity": "correct",
        "correctness": 1,
    }


def bowl(**params):
    """Every size of up to 256 items; 8x16 is the fastest, at 1 ms."""
    results = []
    for x in range(1, 257):
        for y in range(1, 256 // x + 1):
            ms = 1 + 0.2 * math.log2(x / 8) ** 2 + 0.1 * math.log2(x * y / 128) ** 2
            sides = {"block_size_x": x, "block_size_y": y}
            results.append(result(sides | params, [ms * 0.999, ms, ms * 1.002]))
    return results


def save(wgtune, results, **metadata):
    path = wgtune.folder / "search.json"
    path.write_text(json.dumps({"results": results, "metadata": metadata}))
    return path


def test_the_best_size_is_found_with_a_small_part_of_the_list(wgtune):
    path = save(wgtune, bowl())

    found = wgtune.json("replay", path)

    assert found["pick"] in [{"block_size_x": 8, "block_size_y": y} for y in (15, 16, 17)]
    assert found["best_median_ns"] == 1_000_000
    assert found["regret"] == pytest.approx(found["median_ns"] / 1e6 - 1)
    assert found["evaluated"] <= 60 < found["configurations"]
    assert found["evaluated"] < found["launches"] <= 300
    assert '"block_size_x":8' in wgtune.run("replay", path).stdout


def test_a_seed_repeats_and_limits_hold(wgtune):
    path = save(wgtune, bowl())
    options = ["--max-evaluations", 7, "--seed", 5]

    first = wgtune.json("replay", path, *options)

    assert first == wgtune.json("replay", path, *options)
    assert first["evaluated"] == 7
    assert wgtune.json("replay", path, "--time-limit", 0.03)["evaluated"] < 15
    assert wgtune.json("replay", path, "--effort", "exhaustive")["evaluated"] == len(bowl())


def test_gzip_a_byte_order_mark_and_crlf_change_nothing(wgtune):
    path = save(wgtune, bowl())
    text = json.dumps(json.loads(path.read_text()), indent=1).replace("\n", "\r\n")
    packed = wgtune.folder / "search.json.gz"
    packed.write_bytes(gzip.compress(text.encode("utf-8-sig")))

    assert wgtune.json("replay", packed) == wgtune.json("replay", path)


def test_a_file_longer_than_the_reading_window_is_read_whole(wgtune):
    padded = [entry | {"note": "x" * 12_000} for entry in bowl()]

    assert wgtune.json("replay", save(wgtune, padded))["configurations"] == len(padded)


def test_parameters_of_any_type_come_back_as_recorded(wgtune):
    results = []
    for layout, shared in [("rows", False), ("rows", True), ("tiles", False), ("tiles", True)]:
        build = bowl(layout=layout, shared=shared, scale=0.5)
        if (layout, shared) != ("tiles", True):
            build = [result(r["configuration"], [2 * r["times"]["runtimes"][1]]) for r in build]
        results += build
    results.sort(key=lambda entry: entry["configuration"]["block_size_x"])

    pick = wgtune.json("replay", save(wgtune, results))["pick"]

    assert list(pick.items())[2:] == [("layout", "tiles"), ("shared", True), ("scale", 0.5)]


def test_a_recording_without_block_sizes_is_searched_by_its_parameters(wgtune):
    results = [result({"a": a, "b": b}, [1 + abs(a - 3) + b]) for a in range(8) for b in range(8)]

    assert wgtune.json("replay", save(wgtune, results))["pick"] == {"a": 3, "b": 0}


def test_a_failed_configuration_never_wins_however_fast(wgtune):
    results = [
        result({"block_size_x": 32}, [0.1]) | {"invalidity": "correctness"},
        result({"block_size_x": 64}, [0.1]) | {"invalidity": "compile"},
        result({"block_size_x": 96}, [0.1]) | {"correctness": 0},
        result({"block_size_x": 128}, [0, -1, "RuntimeFailedConfig"]),
        {"configuration": {"block_size_x": 160}, "measurements": [{"name": "time", "value": 2}]},
        result({"block_size_x": 256}, [3]),
    ]

    assert wgtune.json("replay", save(wgtune, results))["pick"] == {"block_size_x": 160}
    assert "none of the 4" in wgtune.run("replay", save(wgtune, results[:4]), status=1).stderr


@pytest.mark.parametrize(("unit", "ns"), [("miliseconds", 2e6), ("seconds", 2e9), ("us", 2e3)])
def test_times_are_in_the_files_unit(wgtune, unit, ns):
    path = save(wgtune, [result({"block_size_x": 1}, [2])], timeunit=unit)

    assert wgtune.json("replay", path)["median_ns"] == ns


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a T4 file"),
        (b'{"cache": {}}', 'without "results"'),
        (b'{"results": 3}', "must be a list"),
        (b'{"results": [{"configuration": {"a": 1}}, {"conf', "results[1]: the JSON is damaged"),
        (b'{"results": [{"configuration": {"a": 1}}]} 1', "at byte 43"),
        (b'{"results": [7]}', '"configuration" must be an object'),
        (b'{"results": [{"configuration": {"block_size_x": 0}}]}', "whole number"),
        (b'{"results": [{"configuration": {"a": 1}}, {"configuration": {}}]}', 'lacks "a"'),
        (b'{"metadata": {"timeunit": "weeks"}}', "weeks"),
        (gzip.compress(b'{"results": [{"configuration": {"a": 1}}]}', mtime=0)[:-6], "gzip"),
    ],
)
def test_a_bad_file_gets_one_line_with_the_cause(wgtune, content, cause):
    path = wgtune.folder / "bad.json"
    path.write_bytes(content)

    message = wgtune.run("replay", path, status=2).stderr

    assert cause in message
    assert "bad.json" in message
    assert message.count("\n") == 1


def test_a_missing_file_and_a_folder_are_named(wgtune):
    assert "nowhere.json: No such file" in wgtune.run("replay", "nowhere.json", status=2).stderr
    assert "Is a directory" in wgtune.run("replay", wgtune.folder, status=2).stderr
