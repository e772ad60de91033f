"""`merge`, `forget`, and the JSON that carries runs between databases."""

import itertools
import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from archives import make_run, make_trial, write_archive

SUMMARY = ("local", "global", "params", "median_ns", "interval_ns", "baseline_median_ns")


def export(wgtune, *options):
    return wgtune.run("report", "--format", "json", *options).stdout


def stored(wgtune):
    runs = json.loads(export(wgtune))
    return [{key: value for key, value in run.items() if key not in SUMMARY} for run in runs]


def merge(wgtune, *runs):
    return wgtune.json("merge", write_archive(wgtune.folder / "runs.json", *runs))


def answer(wgtune, name="blur", size="64x64", device="Card A"):
    return wgtune.json("query", name, "--size", size, "--device", device, status=None)["local"]


def best_rows(path):
    with closing(sqlite3.connect(path)) as db:
        return sorted(db.execute("SELECT * FROM best"), key=repr)


def contents(path):
    """Every row but for its run's number, which is the first column and local to the file."""
    with closing(sqlite3.connect(path)) as db:
        tables = ("runs", "aliases", "builds", "trials")
        return [[row[1:] for row in db.execute(f"SELECT * FROM {table}")] for table in tables]


def test_tuned_runs_survive_json_byte_for_byte(wgtune):
    options = ["--size", "67x31", "--effort", "quick", "--max-evaluations", "3"]
    [tuned] = wgtune.json("tune", "convolution", *options)
    wgtune.run("report", "--format", "json", "-o", "results.json")
    wgtune.run("merge", "results.json", "--db", "copy.db")

    assert export(wgtune, "--db", "copy.db") == export(wgtune)
    assert contents(wgtune.folder / "copy.db") == contents(wgtune.db)
    assert best_rows(wgtune.folder / "copy.db") == best_rows(wgtune.db) != []

    [shown] = json.loads(export(wgtune))
    for key in ("name", "device", "size", "check", "legal", *SUMMARY):
        assert shown[key] == tuned[key]


def test_awkward_values_come_back_unchanged(wgtune):
    run = make_run(
        name='a "b" \\ \n\x1b[2J 4×64 😀\'; DROP TABLE run; --',
        time_us=2**53 - 1,
        constants='{"seed":9007199254740993}',
        legal=str(2**63 - 1),
        aliases=["0" * 32, "f" * 32],
        lookup_only=True,
        busy=True,
    )
    run["builds"].append({"params": {"Z": -1, "A": 4}, "defines": "-DZ=-1 -DA=4", "id": "1" * 32})
    run["trials"] += [
        make_trial([8, 8], (64, 64), 3001, build=1, tied=True, fresh=2),
        {"local": [99, 99], "mode": "padded", "build": 1, "range": [64, 64], "samples_ns": []}
        | {"status": "build-failed", "reason": "line 1\n\tline 2"},
    ]
    merge(wgtune, run)

    assert stored(wgtune) == [run]
    assert list(stored(wgtune)[0]["builds"][1]["params"]) == ["Z", "A"]


def test_a_new_run_only_adds_lines_to_the_json(wgtune):
    merge(wgtune, make_run("a"), make_run("c"))
    before = export(wgtune).splitlines()
    merge(wgtune, make_run("b"))
    after = iter(export(wgtune).splitlines())

    assert all(line in after for line in before)
    assert sum('"samples_ns"' in line for line in before) == 4


def test_the_order_and_form_of_the_files_do_not_matter(wgtune):
    finished = make_run(local=(8, 8), time_us=5)
    parts = [
        [make_run(local=(2, 2), time_us=1), finished | {"stop": "unfinished", "time_us": 9}],
        [finished, make_run(device="Card B", time_us=7), make_run("edge", time_us=2)],
        [make_run(device="Card B", local=(16, 4), time_us=7), make_run("edge", time_us=3)],
    ]
    parts[2][1] |= {"stop": "failed", "trials": []}
    files = [write_archive(wgtune.folder / f"{n}.json", *runs) for n, runs in enumerate(parts)]
    wgtune.run("merge", files[1], "--db", "1.db")
    files[1] = "1.db"

    outcomes = []
    for order in itertools.permutations(files):
        wgtune.db.unlink(missing_ok=True)
        wgtune.run("merge", *order)
        outcomes.append((export(wgtune), best_rows(wgtune.db)))

    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert answer(wgtune) == [8, 8]
    assert answer(wgtune, "edge") is None


def test_merging_again_or_with_itself_changes_nothing(wgtune):
    assert merge(wgtune, make_run(), make_run("edge")) == {"merged": 2, "known": 0}
    before = wgtune.db.read_bytes()

    assert wgtune.json("merge", "runs.json", "./wgtune.db") == {"merged": 0, "known": 2}
    assert wgtune.db.read_bytes() == before


def test_a_fault_in_the_last_file_merges_nothing(wgtune):
    merge(wgtune, make_run())
    before = export(wgtune)
    good = write_archive(wgtune.folder / "good.json", make_run("edge"))
    bad = write_archive(wgtune.folder / "bad.json", make_run("sum"), make_run(stop="paused"))

    done = wgtune.run("merge", good, bad, status=2)

    assert 'bad.json: .[1].stop: unknown value "paused"' in done.stderr
    assert export(wgtune) == before


def test_a_missing_file_is_an_error_and_creates_nothing(wgtune):
    assert "nodes.db: No such file" in wgtune.run("merge", "nodes.db", status=2).stderr
    assert not list(wgtune.folder.iterdir())


def test_a_foreign_database_is_refused_untouched(wgtune):
    foreign = wgtune.folder / "music.db"
    with closing(sqlite3.connect(foreign)) as db:
        db.execute("CREATE TABLE songs (title)")
    before = foreign.read_bytes()

    assert "music.db" in wgtune.run("merge", foreign, status=1).stderr
    assert foreign.read_bytes() == before


def test_json_from_windows_or_a_pipe_is_read(wgtune):
    text = "\ufeff" + json.dumps([make_run()], indent="\t", sort_keys=True).replace("\n", "\r\n")
    command = [wgtune.path, "merge", "/dev/stdin"]
    subprocess.run(command, input=text.encode(), env=wgtune.env, timeout=60, check=True)

    assert stored(wgtune) == [make_run()]


def with_winner(**keys):
    run = make_run()
    run["trials"][1] |= keys
    return json.dumps([run])


def with_keys(**keys):
    return json.dumps([make_run() | keys])


BAD_ARCHIVES = {
    "neither a database nor": "",
    "not a run from": '[{"name": "blur", "local": [4, 16]}]',
    "cut short": with_keys()[:-40],
    "line 3: the JSON is damaged": "[\n\n<<<<<<< HEAD\n",
    'expected "," or "]"': with_keys()[:-1],
    "text after the end": with_keys() * 2,
    "damaged": "[" * 100_000,
    "archive version 2": with_keys(archive_version=2),
    'unknown key "nmae"': with_keys(nmae="blur"),
    '"busy" is missing': with_keys().replace('"busy": false, ', ""),
    '"busy" appears twice': with_keys().replace('"busy"', '"busy": true, "busy"'),
    ".id: expected 32 hexadecimal digits": with_keys(id="xyz"),
    "cannot be empty": with_keys(id=""),
    ".device: expected a string of at most 255": with_keys(device="x" * 256),
    ".constants: expected an object": with_keys(constants='{}, "local": 1'),
    '.constants: "radius" is not a number': with_keys(constants={"radius": "2"}),
    "in sorted order": with_keys(constants={"taps": 3, "radius": 2}),
    '"size" is empty': with_keys(size=None),
    ".size: expected null or a list of 1 to 3": with_keys(size=[1, 1, 1, 1]),
    ".legal: expected a whole number": with_keys(legal=2**53 + 1),
    ".trials[1].samples_ns[1]: expected a whole number": with_winner(samples_ns=[1, -1]),
    ".trials[1].local: expected a whole number": with_winner(local=[4.5, 16]),
    "there is no build 1": with_winner(build=1),
    '"fresh" exceeds': with_winner(fresh=4),
    "lies outside": with_winner(median_ns=1),
    '"local" must be null': with_winner(local=None),
    'its status is not "ok"': with_winner(status="crashed", reason="SIGSEGV"),
    "a side cannot be 0": with_winner(local=[0, 16], mode="padded"),
    "empty or oversized shape": with_winner(range=None),
    "5 does not divide": with_winner(local=[5, 16]),
    "the device allows 256": with_winner(local=[64, 64]),
    "larger than its range": with_winner(local=[128, 1], mode="split"),
}


@pytest.mark.parametrize("message", BAD_ARCHIVES)
def test_a_bad_archive_gets_one_line_that_names_the_fault(wgtune, message):
    (wgtune.folder / "bad.json").write_text(BAD_ARCHIVES[message])

    [line] = wgtune.run("merge", "bad.json", status=2).stderr.splitlines()

    assert "bad.json" in line
    assert message in line


def test_forget_removes_only_what_it_names(wgtune):
    others = [make_run("blur2"), make_run(device="Card B"), make_run(size=(32, 32))]
    merge(wgtune, make_run(time_us=1), make_run(time_us=2), *others)

    narrow = ["--size", "64x64", "--device", "card a"]
    assert wgtune.json("forget", "blur", *narrow) == {"forgotten": 2}
    assert {run["id"] for run in stored(wgtune)} == {run["id"] for run in others}

    assert wgtune.run("forget", "blur").stdout == "Forgot 2 runs.\n"
    assert answer(wgtune) is None
    assert answer(wgtune, "blur2") == [4, 16]


@pytest.mark.parametrize("name", ["", "%", "blu", "*"])
def test_forget_takes_a_name_literally(wgtune, name):
    merge(wgtune, make_run())

    assert "no run of" in wgtune.run("forget", name).stderr
    assert stored(wgtune) == [make_run()]


def test_forget_creates_no_database(wgtune):
    wgtune.run("forget", "blur")

    assert not wgtune.db.exists()


def test_forget_takes_a_small_number_as_an_index_and_not_a_part_of_a_name(wgtune):
    merge(wgtune, make_run(device="Card 100"))

    assert wgtune.json("forget", "blur", "--device", "0") == {"forgotten": 0}
    assert wgtune.json("forget", "blur", "--device", "100") == {"forgotten": 1}
