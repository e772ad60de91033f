"""Many wgtunes at once: on one database, and on one device."""

import json
import signal
import subprocess
import sys
import time

import pytest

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
