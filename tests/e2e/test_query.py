"""`wgtune query`, the example and the built libraries, against results that were really tuned."""

import contextlib
import json
import re
import sqlite3
import subprocess

import pytest

QUICK = ("--effort", "quick", "--max-evaluations", 4)
NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}
COPY = """kernel void run(global const float *in, global float *out, int w, int h)
{
    int i = get_global_id(1) * w + get_global_id(0);
    out[i] = in[i] * %d;
}"""


def text_of(local):
    return "x".join(map(str, local)) if local else "auto"


def rewrite_results(wgtune, change):
    """Passes the stored runs through `change`, by way of the JSON archive."""
    archive = json.loads(wgtune.run("report", "--format", "json").stdout)
    for run in archive:
        change(run)
    wgtune.db.unlink()
    (wgtune.folder / "edited.json").write_text(json.dumps(archive))
    wgtune.run("merge", "edited.json")


def test_query_repeats_what_tune_found_with_or_without_a_driver(wgtune):
    (tuned,) = wgtune.json("tune", "transpose", "--size", "342x129", *QUICK)
    query = ("query", "transpose", "--size", "342x129")

    answer = wgtune.json(*query, "--padded")
    assert (answer["local"], answer["global"]) == (tuned["local"], tuned["global"])
    assert (answer["match"], answer["stale"], answer["params"]) == ("exact", False, {})
    assert wgtune.json(*query, "--padded", "--device", tuned["device"], env=NO_DRIVER) == answer

    local = wgtune.json(*query)["local"]
    assert local is None or (342 % local[0], 129 % local[1]) == (0, 0)
    assert wgtune.run(*query).stdout == text_of(local) + "\n"


def test_no_record_prints_the_fallback_and_exits_with_3(wgtune):
    done = wgtune.run("query", "unheard-of", "--size", "64x64", status=3)

    assert done.stdout == "auto\n"
    assert "no record" in done.stderr
    assert wgtune.json("query", "transpose", "--size", "64", status=3)["match"] == "none"
    assert not wgtune.db.exists()


def test_a_corrupt_database_is_named_and_exits_with_1(wgtune):
    wgtune.db.write_text("not a database" * 100)
    done = wgtune.run("query", "transpose", "--size", "64x64", status=1)

    assert done.stdout == "auto\n"
    assert str(wgtune.db) in done.stderr


def test_a_locked_database_is_not_taken_for_an_unknown_device(wgtune):
    with contextlib.closing(sqlite3.connect(wgtune.db)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        done = wgtune.run("query", "transpose", "--size", "64", "--device", "Far Card", status=1)

    assert "locked" in done.stderr


@pytest.mark.parametrize(
    "options", [(), ("--size", "0x5"), ("--size", "8", "--set", "r"), ("--size=8", "--device=none")]
)
def test_bad_arguments_get_one_line_and_exit_with_2(wgtune, options):
    done = wgtune.run("query", "transpose", *options, status=2)

    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_two_kernels_of_one_name_are_never_mixed_up_silently(wgtune):
    wgtune.run("tune", wgtune.profile(COPY % 2), "--size", "32x32", *QUICK)
    wgtune.run("tune", wgtune.profile(COPY % 3), "--size", "16x16", *QUICK)

    assert "2 different kernels" in wgtune.run("query", "mine", "--size", "16x16").stderr
    assert "2 different kernels" in wgtune.run("query", "mine", "--size", "32x32", status=3).stderr
    assert wgtune.run("query", wgtune.profile(COPY % 2), "--size", "32x32").stderr == ""


def test_set_chooses_the_constants_and_the_build(wgtune):
    path = wgtune.profile(COPY % 2, constants={"r": 1}, params={"UNROLL": [1, 2]})
    wgtune.run("tune", path, "--set", "r=8", "--set", "UNROLL=2", *QUICK)
    query = ("query", "mine", "--size", "64x48")

    assert wgtune.run(*query, "--set", "r=8").stdout.endswith(" -DUNROLL=2\n")
    assert wgtune.json(*query, "--set", "UNROLL=2")["params"] == {"UNROLL": 2}
    wgtune.run(*query, "--set", "r=1", status=3)
    wgtune.run("query", path, "--size", "64x48", status=3)


def test_another_drivers_result_in_the_system_database_is_stale(wgtune):
    wgtune.run("tune", "transpose", "--size", "342x129", *QUICK)
    rewrite_results(wgtune, lambda run: run["device_info"].update(driver="0.1"))
    system = {"WGTUNE_SYSTEM_DB": str(wgtune.db.rename(wgtune.folder / "system.db"))}

    assert wgtune.json("query", "transpose", "--size", "342x129", env=system)["stale"]


def test_a_tuned_range_gives_estimates_between_its_samples(wgtune):
    tune = ("tune", "transpose", "--size", "40x40..60x60", *QUICK)
    sizes = [result["size"] for result in wgtune.json(*tune)]
    assert (sizes[0], sizes[-1]) == ([40, 40], [60, 60])
    assert all(result["from_store"] for result in wgtune.json(*tune))

    def slow_down_auto(run):
        for trial in run["trials"]:
            if trial["mode"] == "auto":
                trial["samples_ns"] = [10**9] * len(trial["samples_ns"])
                trial.update(median_ns=10**9, interval_ns=[10**9, 10**9])

    rewrite_results(wgtune, slow_down_auto)
    answer = wgtune.json("query", "transpose", "--size", "55x47", "--padded")
    assert answer["match"] == "estimated"
    assert all(answer["global"][d] % answer["local"][d] == 0 for d in range(2))
    wgtune.run("query", "transpose", "--size", "61x61", "--padded", status=3)


def test_a_size_with_wrong_output_is_stored_as_failed_and_gives_no_answer(wgtune):
    path = wgtune.profile(COPY.replace("* %d", "+ get_local_id(0)"))
    wgtune.run("tune", path, *QUICK, status=1)
    archive = json.loads(wgtune.run("report", "--format", "json").stdout)

    assert [run["stop"] for run in archive] == ["failed"]
    wgtune.run("query", "mine", "--size", "64x48", status=3)


def test_the_example_launches_with_the_tuned_size(wgtune, root, build):
    def example():
        command = [build / "examples/lookup", root / "kernels/transpose.cl", "342", "129"]
        return subprocess.check_output(command, env=wgtune.env, text=True)

    assert example() == "transpose 342x129: auto (there is no database)\n"

    (tuned,) = wgtune.json("tune", "transpose", "--size", "342x129", *QUICK)
    assert example() == f"transpose 342x129: {text_of(tuned['local'])} (from the database)\n"


@pytest.mark.parametrize(("library", "flags"), [("libwgtune.so", "-D"), ("libwgtune.a", "-g")])
def test_the_libraries_export_the_header_and_nothing_else(root, build, library, flags):
    header = (root / "tuner/include/wgtune.h").read_text()
    listing = subprocess.check_output(["nm", "--defined-only", flags, build / library], text=True)

    exported = set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE))
    assert exported == set(re.findall(r"\b(wgtune_\w+)\(", header))
