"""The reports that other programs read: Markdown, CSV, JSON, T4 and the C header."""

import csv
import io
import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
from stored_results import POWERS, landscape, result, store, transpose_trials, trial

GRID = [(x, y) for x in POWERS for y in POWERS if x * y <= 1024]


def report(wgtune, kind, *args):
    return wgtune.run("report", "--format", kind, *args).stdout


def csv_rows(wgtune, **dialect):
    return list(csv.reader(io.StringIO(report(wgtune, "csv")), **dialect))


def test_markdown_has_an_overview_and_the_findings(wgtune):
    store(wgtune, result(constants={"radius": 2}))
    text = report(wgtune, "markdown")

    assert "| transpose (radius=2) | 2048x2048 | Sample GPU | 4x64 | 100 µs |" in text
    assert "| 4.00x over auto | 2.00x | - |" in text
    assert "- **axes**: 64x4, which is 4x64 with x and y swapped" in text


def test_names_stay_text_in_markdown(wgtune):
    name = "<b>a</b> | *b* [c](d) `e` @f #1 https://g.example www.h.example &amp;"
    store(wgtune, result(name, device=name, driver=name))
    text = report(wgtune, "markdown")
    header, _, row = (line for line in text.splitlines() if line.startswith("|"))
    unescaped = re.sub(r"\\.", "", text)

    assert re.sub(r"\\.", "", row).count("|") == header.count("|")
    assert not re.search(r"[<>\[\]`@]|\*b\*|#1|://|www\.", unescaped)
    assert "&amp;amp;" in text


def test_csv_has_a_row_for_each_launch_with_the_best_first(wgtune):
    store(wgtune, result(size=(2050, 2048), params=[{"VEC": 4}]))
    header, *rows = csv_rows(wgtune)
    best, *others = (dict(zip(header, row, strict=True)) for row in rows)

    assert len(rows) == len(transpose_trials())
    assert best.items() >= {"local": "4x64", "global": "2052x2048", "params": "VEC=4"}.items()
    assert (best["best"], best["median_ns"]) == ("1", "100000")
    assert {row["best"] for row in others} == {"0"}
    assert (others[-1]["median_ns"], others[-1]["reason"]) == ("", "out[3] is 0; expected 1")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1", '"=1",2'])
def test_no_csv_cell_is_a_formula(wgtune, name):
    rejected = trial([1, 1], status="refused", reason=name)
    store(wgtune, result(name, [*transpose_trials(), rejected], device=name, driver=name))

    assert csv_rows(wgtune)[1][0].replace("'", "") == name
    for delimiter in ",;":
        cells = [cell for row in csv_rows(wgtune, delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_json_has_the_replaced_runs_too(wgtune):
    store(wgtune, result(time_us=1), result(time_us=2), result("other"))

    assert [run["time_us"] for run in wgtune.json("report", "transpose")] == [1, 2]


def t4_with_everything(wgtune):
    trials = [
        *transpose_trials(),
        trial([4, 64], 90_000, build=1, mode="split"),
        trial([8, 8], status="build-failed", reason="error", build=1),
    ]
    store(wgtune, result(trials=trials, params=[{"VEC": 1}, {"VEC": 4}]))
    return json.loads(report(wgtune, "t4"))


def test_t4_has_each_single_launch_with_its_parameters_and_times(wgtune):
    t4 = t4_with_everything(wgtune)
    best, *_, wrong, unbuilt = t4["results"]

    assert best["configuration"] == {"block_size_x": 4, "block_size_y": 64, "VEC": 1}
    assert best["measurements"] == [{"name": "time", "value": 0.1, "unit": "ms"}]
    assert len(best["times"]["runtimes"]) == 9
    assert (wrong["invalidity"], unbuilt["invalidity"]) == ("correctness", "compile")
    assert len(t4["results"]) == len(transpose_trials())
    assert t4["metadata"]["driver_choice_runtimes"][4] == 0.4


@pytest.mark.heavy
def test_t4_validates_against_the_schema_of_kernel_tuner(wgtune, root):
    venv = root / Path(os.environ.get("WGTUNE_VENV", "build/venv"))
    (schema,) = venv.glob("lib/*/site-packages/kernel_tuner/schema/T4/1.0.0/results-schema.json")

    jsonschema.validate(t4_with_everything(wgtune), json.loads(schema.read_text()))


def test_t4_replays(wgtune):
    rejected = trial([3, 3], status="wrong-output", reason="differs")
    store(wgtune, result(trials=[*landscape(GRID), rejected]))
    wgtune.run("report", "--format", "t4", "-o", "search.json")

    pick = wgtune.json("replay", "search.json", "--effort", "exhaustive")["pick"]
    assert pick == {"block_size_x": 4, "block_size_y": 64}


def test_t4_of_several_results_has_the_latest_and_says_so(wgtune):
    store(wgtune, result("a", time_us=1), result("b", time_us=3), result("c", time_us=2))
    done = wgtune.run("report", "--format", "t4")

    assert json.loads(done.stdout)["metadata"]["kernel"] == "b"
    assert "the latest of 3" in done.stderr


def build_table_user(wgtune, root, compiler):
    """A function that looks a key up in the header, and returns the line that describes it."""
    wgtune.run("report", "-o", "wgtune_table.h")
    program = wgtune.folder / "table_user"
    strict = ["-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
    source = root / "tests/e2e/table_user.c.in"
    subprocess.run([*compiler, *strict, "-I", wgtune.folder, source, "-o", program], check=True)

    def find(name, size="2048 2048", device="Sample GPU", driver="1.0", pad=0, constants=()):
        args = [program, name, device, driver, *size.split(), str(pad), *constants]
        return subprocess.check_output(args, text=True).strip()

    return find


C99 = ("cc", "-x", "c", "-std=c99")


@pytest.mark.parametrize("compiler", [C99, ("c++", "-x", "c++", "-std=c++11")])
def test_the_c_header_compiles_alone_and_finds_launches(wgtune, root, compiler):
    awkward = 'a"b\\c??/ */ µ1'
    store(
        wgtune,
        result(params=[{"VEC": 4}]),
        result(size=(4099, 4099)),
        result("line", [trial([64], 100, rank=1)], size=(4096,)),
        result(awkward, device=awkward),
    )
    find = build_table_user(wgtune, root, compiler)

    assert find("transpose") == "4x64 2048x2048 -DVEC=4"
    assert find("transpose", "4099 4099") == "0x0 4099x4099"
    assert find("transpose", "4099 4099", pad=1) == "4x64 4100x4160"
    assert find("line", "4096 0", device=" Sample GPU  ") == "64x1 4096x1"
    assert find(awkward, device=awkward) == "4x64 2048x2048"
    assert find("transpose", "2048 2047") == find("transpose", device="Sample") == "none"


def test_the_c_header_gives_nothing_that_it_cannot_vouch_for(wgtune, root):
    store(
        wgtune,
        result("blur", constants={"radius": 2}),
        result("blur", [trial([8, 8], 100, rank=1)], constants={"radius": 8}),
        result("lenient", kernel_items=128),
    )
    find = build_table_user(wgtune, root, C99)

    assert find("blur") == "none"
    assert find("blur", constants=["radius=8"], driver="2.0") == "8x8 2048x2048"
    assert find("lenient") == "4x64 2048x2048"
    assert find("lenient", driver="2.0") == "none"


def test_the_c_header_of_an_empty_database_compiles(wgtune, root):
    assert build_table_user(wgtune, root, C99)("transpose") == "none"
