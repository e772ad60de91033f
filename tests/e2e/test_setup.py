"""scripts/setup.sh, with a PATH on which the package manager only takes notes."""

import shutil
import subprocess

import pytest

TOOLS = {
    "apt-get": 'echo "$*" >>"$NOTES"',
    "apt-cache": '[ "$2" = oclgrind ] || echo "  Candidate: 1.0"',
    "dpkg-query": 'case " $ABSENT " in *" $4 "*) exit 1 ;; *) echo installed ;; esac',
    "sudo": 'exec "$@"',
    "make": "",
    "cc": 'while read -r _; do :; done; exit "${CC_STATUS:-0}"',
}


@pytest.fixture
def setup(root, tmp_path):
    for name in ("env", "mktemp", "rm"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, body in TOOLS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def run(*groups, **env):
        """The finished script, and the packages that it had installed."""
        notes = tmp_path / "notes"
        notes.touch()
        done = subprocess.run(
            [root / "scripts/setup.sh", *groups],
            env={"PATH": str(tmp_path), "NOTES": str(notes), **env},
            capture_output=True,
            text=True,
            check=False,
        )
        return done, notes.read_text().partition("--no-install-recommends")[2].split()

    return run


def test_a_complete_system_is_left_alone(setup, tmp_path):
    done, _ = setup("build", "device", "test")

    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "notes").read_text() == ""


def test_only_what_is_missing_and_on_offer_is_installed(setup):
    done, installed = setup("device", "test", ABSENT="pocl-opencl-icd oclgrind ffmpeg")

    assert installed == ["pocl-opencl-icd"]
    assert "offers no package oclgrind" in done.stderr


def test_libraries_from_elsewhere_are_not_installed_again(setup):
    assert setup(ABSENT="libcjson-dev")[1] == []
    assert setup(ABSENT="libcjson-dev", CC_STATUS="1")[1] == ["libcjson-dev"]


def test_without_apt_it_lists_what_to_install(setup, tmp_path):
    (tmp_path / "apt-get").unlink()
    done, _ = setup(CC_STATUS="1")

    assert done.returncode == 1
    assert "  libsqlite3-dev\n" in done.stderr
