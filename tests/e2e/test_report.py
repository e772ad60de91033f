"""`wgtune report` in words: the summary, the findings, the heat map, filters and output files."""

import os
import pty
import re
import resource
import signal
import stat
import subprocess
import unicodedata

import pytest
from stored_results import every_size, landscape, result, store, transpose_trials, trial

FORMATS = ["text", "html", "markdown", "csv", "json", "t4", "c"]


def words(wgtune, *results, args=()):
    """The text report of the results, with its lines joined."""
    store(wgtune, *results)
    return " ".join(wgtune.run("report", *args).stdout.split())


def titles(wgtune, *args):
    return re.findall(r"^(\S+ \d\S* on .*)$", wgtune.run("report", *args).stdout, re.MULTILINE)


def on_terminal(wgtune, **env):
    reader, terminal = pty.openpty()
    env = {**wgtune.env, "TERM": "xterm-256color", "NO_COLOR": "", **env}
    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb") as stdout:
        subprocess.run([wgtune.path, "report"], stdout=stdout, env=env, check=True)
        return screen.read(4096).decode()


def test_the_summary_gives_the_best_size_its_time_and_its_speed_ups(wgtune):
    text = words(wgtune, result(bytes_moved=50_000_000))

    assert "transpose 2048x2048 on Sample GPU best 4x64: 100 µs (99.8 µs to 100 µs)" in text
    assert "4.00x (3.99x to 4.01x) over auto 2.00x (2.00x to 2.00x) over 16x16" in text
    assert "ties 4x32 bandwidth 500 GB/s output verified" in text
    assert "7 of 7262 legal sizes, 1 rejected" in text


def test_the_summary_shows_the_padded_the_unpadded_and_a_better_split_launch(wgtune):
    trials = [
        trial(None, 9_000_000, rank=3),
        trial([4, 64], 100_000, rank=2),
        trial([8, 32], 90_000, rank=1, mode="split"),
    ]
    text = words(wgtune, result(trials=trials, size=(4099, 4099)))

    assert "best 4x64, padded to 4100x4160: 100 µs" in text
    assert "unpadded auto: 9.00 ms" in text
    assert "split 8x32: 90.0 µs" in text
    assert "1.5% of the work-items are padding; the best without, auto, takes 90.0x as long" in text


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"trials": [trial(None, 100, rank=1)]}, "the baseline stays"),
        ({"stop": "flat"}, "the landscape is flat"),
        ({"stop": "time-limit"}, "the time limit cut the search short"),
        ({"check": "consistent"}, "consistent with the baseline"),
        ({"drifted": True}, "speed drifted"),
        ({"busy": True}, "seemed busy"),
        (
            {"trials": [trial(None, status="crashed", reason="died"), trial([8, 8], 50, rank=1)]},
            "the baseline, auto, was rejected (crashed)",
        ),
    ],
)
def test_the_summary_says_what_weakens_a_result(wgtune, keys, expected):
    assert expected in words(wgtune, result(**keys))


def test_findings_compare_axes_shape_volume_warps_and_the_copy_bandwidth(wgtune):
    text = words(wgtune, result(bytes_moved=50_000_000, copy_bytes_per_s=2 * 10**12))

    assert "64x4, which is 4x64 with x and y swapped, takes 3.90x as long" in text
    assert "8x128, with 4x the work-items of 4x64 in like proportions, takes 1.10x as long" in text
    assert "shape matters more than volume" in text
    assert re.search(r"4x64 fills whole warps of 32; .* 5x50, takes 1.20x as long", text)
    assert "25% of the 2.00 TB/s" in text


def test_volume_is_named_where_it_matters_more_than_shape(wgtune):
    trials = [trial([4, 64], 100_000, rank=1), trial([64, 4], 100_000), trial([2, 32], 300_000)]
    text = words(wgtune, result(trials=trials))

    assert "swapped, takes the same time" in text
    assert "volume matters more than shape" in text


def test_nothing_is_claimed_without_measurements_to_show_it(wgtune):
    text = words(wgtune, result(trials=transpose_trials()[:2]))

    assert not re.search("axes|shape|volume|warps|padding|memory|bandwidth", text)


def test_a_difference_within_the_noise_is_not_a_finding(wgtune):
    times = {(4, 64): 100_000, (64, 4): 130_000, (8, 128): 101_000}
    trials = [trial(list(local), ns, noise=0.6) for local, ns in times.items()]
    trials[0]["rank"] = 1
    text = words(wgtune, result(trials=trials))

    assert "swapped, is within the noise" in text
    assert "matters" not in text


@pytest.mark.parametrize(("samples", "busy"), [(1, False), (9, True)])
def test_rough_times_lead_to_no_conclusion(wgtune, samples, busy):
    trials = [trial([4, 64], 100_000, rank=1), trial([8, 128], 100_000)]
    trials.append(trial([64, 4], 150_000, samples=samples))
    text = words(wgtune, result(trials=trials, busy=busy))

    assert ("took 1.50x as long in 1 sample" in text) == (samples == 1)
    assert "matters" not in text


def test_each_parameter_shows_the_lowest_time_of_each_value(wgtune):
    params = [{"VEC": vec, "ROWS": rows, "FIXED": 1} for vec in (1, 4) for rows in (1, 2)]
    times = [400_000, 300_000, 150_000]
    trials = [trial([8, 8], ns, build=build) for build, ns in enumerate(times)]
    trials += [trial([8, 8], 100_000, build=3, rank=1), trial([4, 4], 900_000, build=1)]
    text = words(wgtune, result(trials=trials, params=params))

    assert "options -DVEC=4 -DROWS=2 -DFIXED=1" in text
    assert "VEC = 1 (3.00x), 4 (best) ROWS = 1 (1.50x), 2 (best)" in text
    assert "FIXED =" not in text


def test_a_variant_stands_beside_its_naive_kernel_even_when_selected_alone(wgtune):
    fast = result("blur-very-fast", transpose_trials(0.25))
    text = words(wgtune, result("blur"), fast, args=["blur-very-fast"])

    assert "4.00x (3.99x to 4.01x) over blur at its best, 4x64 in 100 µs" in text
    assert "blur 2048x2048" not in text


@pytest.mark.parametrize(
    "keys", [{"size": (512, 512)}, {"device": "Other"}, {"constants": {"radius": 8}}]
)
def test_a_variant_is_not_compared_with_another_problem(wgtune, keys):
    assert "at its best" not in words(wgtune, result("blur", **keys), result("blur-fast"))


def test_the_best_size_of_one_device_is_priced_on_the_others(wgtune):
    wide = [trial([64, 4], 100_000, rank=1), trial([2, 2], 900_000)]
    small = [trial([8, 8], 100_000, rank=1)]
    text = words(
        wgtune,
        result(device="A"),
        result(trials=wide, device="B"),
        result(trials=small, device="C", max_items=128),
    )
    on_a, on_b, on_c = text.split("transpose 2048x2048 on ")[1:]

    assert "here 64x4, the best on B, takes 3.90x as long" in on_a
    assert "4x64, the best on A: not measured here" in on_b
    assert "4x64, the best on A: illegal here" in on_c


def test_the_heat_map_puts_each_size_at_its_x_and_y(wgtune):
    store(wgtune, result())
    *rows, axis = wgtune.run("report").stdout.split("not measured\n")[1].splitlines()
    cells = {
        (int(x), int(y)): cell
        for y, *row in (line.replace("y", " ").split() for line in rows)
        for x, cell in zip(axis.split()[1:], row, strict=False)
    }

    assert (cells[4, 64], cells[4, 32], cells[64, 4]) == ("1.00*", "1.00=", "3.90")
    assert (cells[2, 2], cells[8, 8]) == ("x", ".")


def test_colour_is_for_terminals_that_want_it(wgtune):
    store(wgtune, result())

    assert "\x1b[48;5;" in on_terminal(wgtune)
    assert "\x1b" not in on_terminal(wgtune, NO_COLOR="1")
    assert "\x1b" not in on_terminal(wgtune, TERM="dumb")
    assert "\x1b" not in wgtune.run("report").stdout


def test_no_line_is_wider_than_80_columns(wgtune):
    sizes = [(2**x, 2**y) for x in range(16) for y in range(16 - x)]
    store(
        wgtune,
        result("long" * 40, device="Device with a long name " * 9),
        result("転置" * 30, landscape(sizes), device="装置" * 30, max_items=2**15),
        result("cube", [trial([4, 4, 64], 100, rank=1)], size=(65536, 65536, 4096)),
        result("dense", landscape(every_size(256))),
    )

    for line in wgtune.run("report").stdout.splitlines():
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) <= 80, line


@pytest.mark.parametrize("kind", FORMATS)
def test_no_format_passes_on_an_escape_sequence(wgtune, kind):
    noisy = "a\x1b[2Jb\x07\r\nc"
    rejected = trial([1, 1], status="refused", reason=noisy)
    keys = {"trials": [*transpose_trials(), rejected], "driver": noisy, "function": noisy}
    store(wgtune, result(noisy, device=noisy, **keys), result(noisy, device="Other", **keys))
    done = wgtune.run("report", "--format", kind)

    assert not re.search(r"[\x00-\x09\x0b-\x1f]", done.stdout + done.stderr)
    assert "\nc " not in done.stdout


def test_filters_choose_by_name_size_and_device(wgtune):
    store(wgtune, result("a"), result("b"), result("b", size=(64, 64)), result("c", device="Other"))
    a, small_b, b, c = titles(wgtune)

    assert titles(wgtune, "a", "c", "a") == [a, c]
    assert titles(wgtune, "--kernel", "b") == [small_b, b]
    assert titles(wgtune, "--size", "64x64") == [small_b]
    assert titles(wgtune, "--device", "other") == [c]
    assert "no result in" in wgtune.run("report", "--device", "cpu").stderr


def test_an_index_names_a_present_device_and_not_a_digit_of_a_name(wgtune):
    store(wgtune, result(device="H100"))

    assert titles(wgtune, "--device", "0") == []
    assert len(titles(wgtune, "--device", "100")) == 1


def test_only_the_latest_complete_run_is_shown_and_no_device_is_needed(wgtune, tmp_path):
    store(
        wgtune,
        result(time_us=1),
        result(trials=transpose_trials(2), time_us=2),
        result(trials=[trial([8, 8], 5)], time_us=3, stop="unfinished"),
    )
    text = wgtune.run("report", env={"OCL_ICD_VENDORS": str(tmp_path)}).stdout

    assert re.findall(r"best +(4x64: \S+)", text) == ["4x64: 200"]


@pytest.mark.parametrize("kind", FORMATS)
def test_an_empty_database_says_what_to_run(wgtune, kind):
    assert "run `wgtune tune`" in wgtune.run("report", "--format", kind).stderr
    assert not wgtune.db.exists()


def test_an_unknown_format_lists_the_known_ones(wgtune):
    assert "markdown" in wgtune.run("report", "--format", "pdf", status=2).stderr


def test_the_extension_chooses_the_format(wgtune, tmp_path):
    store(wgtune, result())
    wgtune.run("report", "-o", "out.HTML")
    wgtune.run("report", "-o", "named.html", "--format", "csv")

    assert (tmp_path / "out.HTML").read_text().startswith("<!DOCTYPE html>")
    assert (tmp_path / "named.html").read_text().startswith("name,")


def test_output_never_replaces_a_database(wgtune, tmp_path):
    other = store(wgtune, result(), db=tmp_path / "other.db")
    (tmp_path / "link.txt").symlink_to(other)
    before = other.read_bytes()

    for path in (other, "link.txt", wgtune.db):
        assert "is a database" in wgtune.run("report", "-o", path, status=2).stderr
    assert other.read_bytes() == before
    assert not wgtune.db.exists()


def test_output_keeps_a_link_and_the_mode_of_the_file(wgtune, tmp_path):
    store(wgtune, result())
    (tmp_path / "real.txt").touch(0o600)
    (tmp_path / "link.txt").symlink_to("real.txt")
    wgtune.run("report", "-o", "link.txt")

    assert (tmp_path / "link.txt").is_symlink()
    assert "4x64" in (tmp_path / "real.txt").read_text()
    assert stat.S_IMODE((tmp_path / "real.txt").stat().st_mode) == 0o600


def test_output_that_cannot_be_written_leaves_the_old_file_whole(wgtune, tmp_path):
    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    store(wgtune, result())
    page = tmp_path / "page.html"
    page.write_text("old")
    before = set(tmp_path.iterdir())
    done = subprocess.run(
        [wgtune.path, "report", "-o", page],
        env=wgtune.env,
        preexec_fn=allow_only_small_files,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 1
    assert f"cannot write {page}" in done.stderr
    assert page.read_text() == "old"
    assert set(tmp_path.iterdir()) == before
