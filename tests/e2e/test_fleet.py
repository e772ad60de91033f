"""Many wgtunes at once: on one database, and on one device."""

import contextlib
import fcntl
import json
import select
import signal
import subprocess
import sys
import time

import pytest

QUICK = ["--effort", "quick", "--max-evaluations", "2"]
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def run_storm(root, wgtune, prefix=(), disk=()):
    command = [*prefix, sys.executable, root / "tests/support/storm.py", wgtune.path, wgtune.folder]
    done = subprocess.run(
        [*command, *disk], env=wgtune.env, capture_output=True, text=True, timeout=900, check=False
    )
    assert done.returncode == 0, done.stderr

    endings = json.loads(done.stdout)
    assert endings["merge 0"] > 10
    assert endings["merge 1"] > 0
    assert endings["merge -9"] > 0


def test_kills_and_failed_writes_lose_no_committed_result(root, wgtune):
    run_storm(root, wgtune)


@pytest.mark.heavy
def test_kills_and_a_full_disk_lose_no_committed_result(root, wgtune):
    disk = wgtune.folder / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"'
    on_small_disk = [*PRIVATE_MOUNTS, "sh", "-c", mount, disk]
    if subprocess.run([*on_small_disk, "true"], capture_output=True, check=False).returncode:
        pytest.skip("this system allows no private mounts")

    run_storm(root, wgtune, on_small_disk, [disk])


@contextlib.contextmanager
def started(wgtune, *args):
    with wgtune.start(*args) as process:
        try:
            yield process
        finally:
            process.kill()


def device_is_taken(wgtune):
    for path in wgtune.folder.glob("*.lock"):
        with path.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
    return False


@pytest.mark.parametrize(
    "command", [["tune", "transpose", *QUICK], ["compare", "transpose", "4x4", "auto"]]
)
def test_a_tuner_waits_its_turn_and_gets_it_when_the_other_is_killed(wgtune, command):
    endless = ["tune", "transpose", "--size", "720x720", "--effort", "exhaustive", "--db", "a.db"]

    with started(wgtune, *endless) as first:
        while not device_is_taken(wgtune):
            assert first.poll() is None, first.stderr.read()
            time.sleep(0.05)
        first.send_signal(signal.SIGSTOP)

        with started(wgtune, *command, "--size", "32x32") as second:
            assert select.select([second.stderr], [], [], 120)[0]
            assert "waiting for another wgtune" in second.stderr.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(timeout=1)

            first.kill()
            assert second.wait(timeout=120) == 0


def test_tuners_that_start_together_all_store_their_result(wgtune):
    sizes = ["16x16", "32x16", "16x32", "32x32"]

    with contextlib.ExitStack() as stack:
        commands = [["tune", "transpose", "--size", size, *QUICK] for size in sizes]
        for tuner in [stack.enter_context(started(wgtune, *command)) for command in commands]:
            _, messages = tuner.communicate(timeout=300)
            assert tuner.returncode == 0, messages

    for size in sizes:
        assert wgtune.json("query", "transpose", "--size", size)["match"] == "exact"
