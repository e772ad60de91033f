"""The main job: tuning, storing, repeating and resuming."""

import json
import os
import pty
import signal
import sqlite3
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from tuning import BRIEF, TWO_DEVICES, answers, faults, kernel, sql

# Much slower unless the group is 8 wide, with the same output.
PREFERS_8 = kernel(
    "float s = 0; if (lx != 8) for (int k = 0; k < 3000; k++) s += in[(i + k) % w];",
    "out[i] = s < 0 ? s : in[i];",
)


def test_the_default_kernels_are_tuned_verified_and_found_again(wgtune):
    env = {"POCL_MAX_WORK_GROUP_SIZE": "128"}
    results = wgtune.json("tune", "--size", "96x80", *BRIEF, env=env)
    assert [row["name"] for row in results] == ["transpose", "convolution", "hough"]

    for row in results:
        assert (row["check"], row["size"], row["legal"]) == ("verified", [96, 80], 645)
        assert 0 < row["interval_ns"][0] <= row["median_ns"] <= row["interval_ns"][1]
        assert row["baseline_median_ns"] > 0 and 0 < row["evaluated"] <= 8
        found = wgtune.json("query", row["name"], "--size", "96x80", "--padded", env=env)
        assert (found["local"], found["global"]) == (row["local"], row["global"])


def test_the_fastest_size_wins_and_the_last_lines_say_what_next(wgtune):
    (row,) = wgtune.json("tune", wgtune.profile(PREFERS_8), *BRIEF)
    assert (row["local"][0], row["check"]) == (8, "consistent")

    text = wgtune.run("tune", "transpose", "--size", "1x1", *BRIEF).stdout
    assert str(wgtune.db) in text and "wgtune init" in text


def test_a_repeat_answers_from_the_store_until_something_changes(wgtune):
    def from_store(*more):
        return wgtune.json("tune", "mine.json", *BRIEF, *more)[0]["from_store"]

    wgtune.profile(kernel())
    assert [from_store(), from_store(), from_store("--force")] == [False, True, False]
    assert not from_store("--effort", "normal")
    wgtune.profile(kernel(statement="out[i] = 3 * in[i];"))
    assert not from_store()


def test_a_time_limit_still_gives_an_answer(wgtune):
    (row,) = wgtune.json(
        "tune", "transpose", "--size", "64x64", "--effort", "exhaustive", "--time-limit", 0.001
    )
    assert (row["stop"], answers(wgtune) > 0) == ("time-limit", True)


def test_a_range_without_divisors_still_has_an_answer(wgtune):
    profile = wgtune.profile(kernel("if (lx < 0) return;", check=False), sizes=["131x137"])
    (row,) = wgtune.json("tune", profile, env={"POCL_MAX_WORK_GROUP_SIZE": "128"})
    assert (row["legal"], row["global"]) == (1, [131, 137])


@pytest.mark.parametrize(
    ("body", "splits"),
    [("", True), ("#define WIDTH get_global_size(0)\nif (WIDTH == 0) return;", False)],
)
def test_a_kernel_is_split_only_if_it_cannot_tell(wgtune, body, splits):
    wgtune.run("tune", wgtune.profile(kernel(body, check=False), sizes=["131x137"]), *BRIEF)
    assert ('"split"' in wgtune.run("report", "--format", "json").stdout) == splits


def test_params_are_tuned_with_the_size_and_a_wrong_build_never_wins(wgtune):
    source = kernel(
        "float s = 0; if (WAY == 0) for (int k = 0; k < 3000; k++) s += in[(i + k) % w];",
        "if (WAY != 1) out[i] = s < 0 ? s : in[i];",
    )
    profile = wgtune.profile(
        source + "\n#if WAY == 3\n#error\n#endif", params={"WAY": [0, 1, 2, 3]}
    )
    (row,) = wgtune.json("tune", profile, "--size", "61x2", "--effort", "exhaustive")
    assert row["params"] == {"WAY": 2}


def test_a_kernel_can_have_its_local_size_at_compile_time(wgtune):
    source = kernel(
        "if (lx != LX) return;", attributes="__attribute__((reqd_work_group_size(LX, LY, 1)))"
    )
    profile = wgtune.profile(source, defines={"LX": "local_x", "LY": "local_y"}, sizes=["2x2"])
    (row,) = wgtune.json("tune", profile, "--effort", "exhaustive")
    assert (row["evaluated"], row["defines"]) == (4, "-DLX={} -DLY={}".format(*row["local"]))


def test_all_devices_are_tuned_and_a_gpu_is_the_default(wgtune, build):
    env = {**TWO_DEVICES, **faults(build, gpu="pthread")}
    small = ("transpose", "--size", "33x32", *BRIEF)
    assert wgtune.json("tune", *small, env=env)[0]["device"].startswith("pthread")
    rows = wgtune.json("tune", *small, "--device", "all", env=env)
    assert [row["device"].split("-")[0] for row in rows] == ["basic", "pthread"]


def test_what_a_kernel_prints_stays_out_of_the_results(wgtune):
    profile = wgtune.profile(kernel('if (i == 0) printf("hello\\n");'))
    assert json.loads(wgtune.run("tune", profile, *BRIEF, "--json").stdout)[0]["name"] == "mine"


def test_a_terminal_gets_a_progress_bar(wgtune):
    ours, theirs = pty.openpty()
    command = [wgtune.path, "tune", "transpose", "--size", "64x64", *map(str, BRIEF)]
    with subprocess.Popen(
        command, env={**wgtune.env, "TERM": "xterm"}, stdout=subprocess.DEVNULL, stderr=theirs
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"transpose 64x64 [#" in shown


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ")[1][0] != "Z"
    return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_keeps_results_leaves_no_worker_and_resumes(wgtune, ending):
    def runs():
        with suppress(sqlite3.OperationalError):
            return wgtune.db.exists() and sql(wgtune, "SELECT count(*) FROM runs")[0][0]

    short = wgtune.profile(kernel(), name="short", sizes=["2x1"])
    endless = wgtune.profile(kernel(), name="endless", padding=True)
    with wgtune.start("tune", short, endless, "--effort", "exhaustive") as process:
        try:
            wait_for(lambda: runs() == 2)
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        finally:
            process.send_signal(ending)

    assert workers
    wait_for(lambda: not any(map(is_running, workers)))
    assert sql(wgtune, "PRAGMA integrity_check") == [("ok",)]
    assert wgtune.json("query", "short", "--size", "2x1")["match"] == "exact"
    wgtune.run("query", "endless", "--size", "64x48", status=3)

    assert "resuming" in wgtune.run("tune", endless, *BRIEF).stderr
    assert runs() == 2
