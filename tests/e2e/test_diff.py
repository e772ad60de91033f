"""`wgtune diff`: verdicts, pairing and exit statuses."""

import pytest
from stored_results import identity, result, store, transpose_trials, trial

FAILURE = {"trials": [trial(None, status="crashed", reason="died")], "stop": "failed"}


@pytest.fixture
def diff(wgtune, tmp_path):
    def run(old, new, *args, status=0):
        paths = [
            store(wgtune, *old, db=tmp_path / "old.db"),
            store(wgtune, *new, db=tmp_path / "new.db"),
        ]
        if "--json" in args:
            return wgtune.json("diff", *paths, *args, status=status)
        return wgtune.run("diff", *paths, *args, status=status)

    return run


def retuned(scale=1, noise=0.002, **keys):
    keys = {"trials": transpose_trials(scale, noise=noise), "driver": "2.0", **keys}
    return result(time_us=1_900_000_000_000_000, **keys)


def verdicts(changes):
    return [(change["name"], change["verdict"]) for change in changes]


@pytest.mark.parametrize(
    ("scale", "noise", "verdict", "status"),
    [
        (0.8, 0.002, "faster", 0),
        (1.2, 0.002, "slower", 1),
        (1.02, 0.002, "same", 0),
        (1.1, 0.5, "unsure", 0),
    ],
)
def test_only_a_change_beyond_the_noise_and_the_threshold_counts(
    diff, scale, noise, verdict, status
):
    (change,) = diff([result()], [retuned(scale, noise)], "--json", status=status)

    assert change["verdict"] == verdict
    assert change["speedup"] == pytest.approx(1 / scale)
    assert (change["old"]["driver"], change["new"]["driver"]) == ("1.0", "2.0")


def test_the_threshold_moves_the_line(diff):
    assert "1 same" in diff([result()], [retuned(1.2)], "--threshold", "30").stdout
    assert "time +20.0%" in diff([], [], "--threshold", "10", status=1).stdout


def test_a_noisy_database_is_the_same_as_its_copy(diff):
    noisy = retuned(noise=0.5)

    assert verdicts(diff([noisy], [noisy], "--json")) == [("transpose", "same")]


def test_a_result_with_no_correct_size_any_more_is_a_regression(diff):
    changes = diff([result()], [result(), retuned(**FAILURE)], "--json", status=1)

    assert verdicts(changes) == [("transpose", "failed")]


def test_results_of_one_side_are_listed_but_fail_nothing(diff):
    changes = diff([result(), result("gone")], [retuned(), result("new")], "--json")

    assert verdicts(changes) == [("new", "added"), ("transpose", "same"), ("gone", "removed")]


def test_an_edited_kernel_is_compared_with_its_predecessor(diff):
    edited = retuned(2, kernel=identity("edited"))
    text = diff([result()], [result(), edited], status=1).stdout

    assert "source or options changed" in text
    assert "1 slower, 1 same" in text


def test_a_driver_that_reports_other_limits_still_has_the_same_device(diff):
    assert "1 slower" in diff([result()], [retuned(2, max_items=512)], status=1).stdout


def test_an_interrupted_search_does_not_count(diff):
    unfinished = retuned(trials=[trial([8, 8], 900_000)], stop="unfinished")

    assert "1 same" in diff([result()], [result(), unfinished]).stdout


def test_filters_leave_a_regression_out(diff):
    old = [result(), result("blur")]
    new = [retuned(2), retuned(name="blur")]

    assert verdicts(diff(old, new, "--json", "--kernel", "blur")) == [("blur", "same")]


def test_comparing_nothing_is_no_success(diff, wgtune):
    assert "share no result" in diff([result()], [result(device="Other")], status=2).stderr
    assert "nwe.db: No such file" in wgtune.run("diff", "old.db", "nwe.db", status=2).stderr


def test_a_file_that_is_no_database_is_not_taken_for_a_regression(wgtune, tmp_path):
    (tmp_path / "notes.txt").write_text("These are notes, and no database at all.")
    done = wgtune.run("diff", "notes.txt", store(wgtune, result()), status=2)

    assert "notes.txt" in done.stderr


def test_a_side_that_was_measured_on_a_busy_device_says_so(diff):
    assert "seemed busy" in diff([result()], [retuned(2, busy=True)], status=1).stdout


def test_names_carry_no_escape_sequences(diff):
    keys = {"name": "a\x1b[2J", "device": "b\x1b[2J", "driver": "c\x1b[2J"}

    assert "\x1b" not in diff([result(**keys)], [retuned(**keys)]).stdout
