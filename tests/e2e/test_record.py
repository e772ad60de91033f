"""`wgtune record` and `wgtune run` with a C program: what is tuned, and what is applied."""

import json
import signal
import stat

import pytest
from layered import QUICK, Layered, shape

CONTRARY = 777  # the argument with which the tests' clock favours the driver's choice


@pytest.fixture
def layered(wgtune, root, build):
    return Layered(wgtune, root, build)


def test_a_recorded_program_runs_with_the_tuned_size_and_the_same_output(layered):
    program = layered.launcher("transpose", "64x48", 3, 3, 3)
    printed, [work] = layered.record(program)

    assert (work["outcome"], work["launches"], work["size"]) == ("tuned", 3, [64, 48])
    assert layered.run(program) == printed == layered.alone(program)
    assert layered.locals() == [shape(work["local"])] * 3
    assert list(layered.scratch.iterdir()) == []


def test_the_report_and_the_tuning_leave_standard_output_to_the_program(layered):
    program = layered.launcher("talk", "64x48")
    done = layered.tool.run("record", *QUICK, "--", *program)

    assert done.stdout == layered.alone(program)
    assert done.stdout.count("hello") == 1
    assert "talk 64x48, 1 launch" in done.stderr
    assert "Expected gain" in done.stderr


def test_two_variables_do_the_same_as_run_unless_a_third_forbids_it(layered):
    program = layered.launcher("transpose", "64x48")
    printed, [work] = layered.record(program)
    layers = f"{layered.tool.env['OPENCL_LAYERS']}:{layered.layer}"
    service = {"OPENCL_LAYERS": layers, "LAUNCH_LOG": str(layered.log)}

    assert layered.alone(program, service) == printed
    layered.alone(program, {**service, "WGTUNE_LAYER_OFF": "1"})
    assert layered.locals() == [shape(work["local"]), "auto"]

    # wgtune's own baseline is still the driver's choice.
    _, [again] = layered.record(program, "--force", env={"OPENCL_LAYERS": layers})
    assert again["baseline_median_ns"] == work["baseline_median_ns"]


def test_only_null_launches_of_the_recorded_code_and_range_change(layered):
    layered.record(layered.launcher("transpose", "64x48"))

    layered.run(layered.launcher("transpose", "64x48", options=["-l", "2x2"]))
    layered.run(layered.launcher("transpose", "64x48", options=["-o", "-DOTHER"]))
    layered.run(layered.launcher("transpose", "63x47"))
    layered.run(layered.launcher("write_zeros", "64x48"))
    assert layered.locals() == ["2x2", "auto", "auto", "auto"]


def test_a_prime_range_is_split_and_its_event_covers_every_piece(layered):
    printed, [work] = layered.record(
        layered.launcher("transpose", "131x137"), "--max-evaluations", 12
    )
    timed = layered.run(layered.launcher("transpose", "131x137", options=["-e"]))
    pieces = layered.launches()

    assert work["mode"] == "split"
    assert len(pieces) > 1
    assert timed == f"{sum(int(time_ns) for _, _, time_ns in pieces)} ns\n{printed}"


def test_an_explicit_size_gets_advice_that_is_never_applied(layered):
    _, [work] = layered.record(layered.launcher("transpose", "64x48", options=["-l", "1x1"]))

    assert (work["outcome"], work["baseline_local"]) == ("advice", [1, 1])
    assert work["median_ns"] < work["baseline_median_ns"]
    layered.run(layered.launcher("transpose", "64x48"))
    assert layered.locals() == ["auto"]


@pytest.mark.parametrize(
    ("kernel", "factors", "outcome", "reason"),
    [
        ("show_group", [3], "skipped", "local size"),
        ("show_group_for_two", [1, 1, 2], "skipped", "other arguments"),
        ("show_group_for_two", [1, 3, 4, 5, 2], "skipped", "could not be checked"),
        ("transpose", [1, 1, CONTRARY], "unchanged", "slower with other arguments"),
        ("write_zeros", [3], "skipped", "changed no memory"),
    ],
)
def test_a_size_that_is_not_shown_to_be_harmless_is_not_applied(
    layered, kernel, factors, outcome, reason
):
    program = layered.launcher(kernel, "64x48", *factors)
    printed, [work] = layered.record(program)

    assert work["outcome"] == outcome
    assert reason in work["reason"]
    assert layered.run(program) == printed
    assert set(layered.locals()) == {"auto"}


def test_a_later_recording_withdraws_a_size_that_it_finds_wrong(layered):
    _, [work] = layered.record(layered.launcher("show_group_for_two", "64x48", 1))
    assert work["outcome"] == "tuned"

    program = layered.launcher("show_group_for_two", "64x48", 1, 1, 2)
    layered.record(program)
    assert layered.run(program) == layered.alone(program)


def test_a_refusal_holds_against_a_later_recording_unless_that_is_forced(layered):
    telling = layered.launcher("show_group_for_two", "64x48", 2)
    harmless = layered.launcher("show_group_for_two", "64x48", 1)
    layered.record(telling)

    _, [work] = layered.record(harmless)
    assert "--force" in work["reason"]
    assert layered.run(telling) == layered.alone(telling)

    for options in ["--force"], []:
        _, [work] = layered.record(harmless, *options)
        assert work["outcome"] == "tuned"


@pytest.mark.parametrize(
    ("keys", "statement", "applies"),
    [
        ({}, "", True),
        ({"default_local": "1x1"}, "", False),
        ({}, "volatile local uint spare[64]; spare[0] = 1;", False),
    ],
)
def test_a_written_profile_applies_only_if_checked_against_null_and_without_local_memory(
    layered, keys, statement, applies
):
    source = layered.folder / "copy.cl"
    source.write_text(
        "kernel void copy(global const uint *in, global uint *out, int w, int h, int factor) {"
        f"{statement} size_t i = get_global_id(1) * w + get_global_id(0); out[i] = in[i]; }}"
    )
    buffers = [{"name": name, "type": "uint*", "count": "width*height"} for name in ("in", "out")]
    values = [{"name": name, "type": "int", "value": 64} for name in ("w", "h", "factor")]
    profile = {"name": "copy", "source": source.name, "kernel": "copy", "sizes": ["64x48"]}
    (layered.folder / "copy.json").write_text(
        json.dumps({**profile, **keys, "args": buffers + values})
    )

    layered.tool.run("tune", "copy.json", *QUICK)
    layered.run(layered.launcher("copy", "64x48", source=source))
    assert (layered.locals() != ["auto"]) == applies


def test_a_refusal_also_holds_against_a_written_profile(layered):
    kept = layered.folder / "kept"
    harmless = layered.launcher("show_group_for_two", "64x48", 1)
    layered.record(harmless, "--keep", kept, env={"WGTUNE_DB": str(layered.folder / "other.db")})
    [profile] = kept.glob("*.json")
    profile.write_text(json.dumps({**json.loads(profile.read_text()), "name": "written"}))
    layered.tool.run("tune", profile, *QUICK)
    layered.run(harmless)
    assert layered.locals() != ["auto"]

    telling = layered.launcher("show_group_for_two", "64x48", 2)
    layered.record(telling)
    assert layered.run(telling) == layered.alone(telling)


def test_an_ever_changing_argument_makes_one_workload_of_few_captures(layered):
    program = layered.launcher("show_range", "64x48", *range(1, 41), options=["-o", "-DSHOW_RANGE"])
    _, [work] = layered.record(program)

    assert (work["outcome"], work["launches"], work["argument_sets"]) == ("tuned", 40, 4)


def test_a_result_from_source_applies_to_the_binary_that_the_program_cached(layered):
    program = layered.launcher("transpose", "64x48", options=["-b", "cache.bin", "-o", "-DA=1"])
    printed, [work] = layered.record(program)
    _, [again] = layered.record(program)

    assert "tuned from its source" in again["reason"]
    assert layered.run(program) == printed
    assert layered.locals() == [shape(work["local"])]


def test_a_program_built_from_a_binary_is_tuned_but_never_split(layered):
    program = layered.launcher("transpose", "131x137", options=["-b", "cache.bin"])
    printed = layered.alone(program)
    _, [work] = layered.record(program)

    assert (work["outcome"], work["mode"]) == ("tuned", "exact")
    assert layered.run(program) == printed
    assert layered.locals() == [shape(work["local"])]


def test_included_files_are_found_and_count_towards_the_identity(layered):
    header = layered.folder / "headers/kernels.h"
    header.parent.mkdir()
    header.write_text((layered.programs / "launcher.cl").read_text())
    source = layered.folder / "main.cl"
    source.write_text('#include "kernels.h"\n')
    program = layered.launcher("transpose", "64x48", options=["-o", "-I headers"], source=source)

    _, [work] = layered.record(program)
    layered.run(program)
    header.write_text(header.read_text().replace("* factor", "+ factor"))
    layered.run(program)
    assert layered.locals() == [shape(work["local"]), "auto"]


def test_threads_children_and_devices_add_up_and_the_costliest_comes_first(layered):
    devices = {"POCL_DEVICES": "pthread basic"}
    threaded = layered.launcher("transpose", "64x48", *[3] * 25, options=["-t", "8"])
    elsewhere = layered.launcher("transpose", "64x48", options=["-d"])
    larger = layered.launcher("transpose", "128x96", 3, 3)
    lines = (" ".join(map(str, command)) for command in (elsewhere, larger, threaded, threaded))
    script = ["sh", "-ec", "\n".join(lines)]

    printed, works = layered.record(script, env=devices)
    assert [(work["launches"], work["outcome"]) for work in works] == [
        (400, "tuned"),
        (2, "tuned"),
        (1, "tuned"),
    ]
    assert works[0]["device"] != works[2]["device"]
    assert layered.run(script, devices) == printed
    assert "auto" not in layered.locals()


def test_a_callback_that_waits_for_the_launching_thread_costs_only_the_capture(layered, build):
    program = ["timeout", "60", build / "tests/racer", "callback", 1]
    printed, [work] = layered.record(program, env={"POCL_MAX_PTHREAD_COUNT": "1"})

    assert printed == "0 torn, 1\n"
    assert "not ready within 2 s" in work["reason"]


def test_another_threads_read_never_comes_between_the_pieces_of_a_launch(layered, build):
    _, [work] = layered.record([build / "tests/racer", "plain", 1], "--max-evaluations", 12)

    assert work["mode"] == "split"
    assert layered.run([build / "tests/racer", "reader", 3000]) == "0 torn, 3000\n"
    assert shape(work["local"]) in layered.locals()


def test_a_program_that_crashes_is_tuned_and_still_crashes(layered):
    program = layered.launcher("transpose", "64x48", options=["-a"])
    _, [work] = layered.record(program, status=-signal.SIGABRT)

    assert work["outcome"] == "tuned"
    assert list(layered.scratch.iterdir()) == []


def test_kept_profiles_are_private_and_ordinary(layered):
    kept = layered.folder / "kept profiles"
    for _ in range(2):
        _, [work] = layered.record(layered.launcher("transpose", "64x48"), "--keep", kept)
    [profile] = kept.glob("*.json")

    assert len(list(kept.iterdir())) == 2
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in kept.rglob("*"))
    assert json.loads(profile.read_text())["name"] == work["name"]
    assert {row["status"] for row in layered.tool.json("compare", profile, "auto", "4x8")} == {"ok"}


def test_data_beyond_the_disk_limit_is_skipped(layered):
    program = layered.launcher("transpose", "512x512")
    printed, [work] = layered.record(program, "--disk-limit", "1")

    assert printed == layered.alone(program)
    assert "disk limit" in work["reason"]


def test_a_limit_on_file_sizes_costs_the_capture_and_not_the_program(layered):
    program = layered.launcher("transpose", "1024x1024")
    printed, [work] = layered.record(["prlimit", f"--fsize={3 << 20}", *program])

    assert printed == layered.alone(program)
    assert "File too large" in work["reason"]


@pytest.mark.parametrize("command", ["record", "run"])
@pytest.mark.parametrize("fault", ["WGTUNE_DB", "TMPDIR"])
def test_the_program_runs_whatever_fails_on_our_side(layered, command, fault):
    (layered.folder / "junk").write_text("neither a database nor a folder" * 100)
    program = layered.launcher("transpose", "64x48")
    done = layered.tool.run(command, "--", *program, env={fault: str(layered.folder / "junk")})

    assert done.stdout == layered.alone(program)
    assert command == "run" or "junk" in done.stderr


def test_the_layer_exports_its_entry_points_and_nothing_else(layered):
    symbols = layered.alone(["nm", "-D", "--defined-only", "--format=just-symbols", layered.layer])

    assert set(symbols.split()) == {
        "clGetLayerInfo",
        "clInitLayer",
        "clInitLayerWithProperties",
        "clDeinitLayer",
    }
    assert "libOpenCL" not in layered.alone(["readelf", "-d", layered.layer])
