"""The Python module, in a PyOpenCL program."""

import json
import os
import shutil
import subprocess
import sys

import pytest

SOURCE = """
#ifndef UNUSED
#define UNUSED 0
#endif
kernel void run(global const float *in, global float *out, int w, int h)
{
    int i = get_global_id(1) * w + get_global_id(0);
    out[i] = 2 * in[i];
}
"""


@pytest.fixture
def use_module(root, wgtune):
    def run(*size, python=sys.executable, module_folder=root / "python"):
        # Python cannot load the sanitized library.
        env = {
            **wgtune.env,
            "PYTHONPATH": str(module_folder),
            "PYTHONDONTWRITEBYTECODE": "1",
            "XDG_CACHE_HOME": str(wgtune.folder),
            "LD_LIBRARY_PATH": str(root / "build"),
        }
        program = root / "tests/programs/pyopencl_user.py"
        command = [python, program, wgtune.folder / "mine.cl", *map(str, size)]
        return json.loads(subprocess.check_output(command, env=env, timeout=300))

    return run


def tune(wgtune):
    profile = wgtune.profile(SOURCE, params={"UNUSED": [3]}, default_local="8x4")
    wgtune.run("tune", profile, "--effort", "quick", "--max-evaluations", "3")
    return wgtune.json("query", "mine", "--size", "64x48")


def assert_tuned(got, answer):
    assert got["launch"] == {
        "global_size": [64, 48],
        "local_size": answer["local"],
        "match": "exact",
        "stale": False,
        "reason": None,
    }
    assert got["build"]["launch"] == got["launch"]
    assert got["build"]["params"] == {"UNUSED": 3}


def test_pyopencl_launches_with_the_tuned_size(wgtune, use_module):
    answer = tune(wgtune)

    assert_tuned(use_module(64, 48), answer)


def test_without_a_database_it_falls_back_and_bad_calls_raise(wgtune, use_module):
    wgtune.profile(SOURCE)
    got = use_module(10, 7)

    assert (got["launch"]["local_size"], got["launch"]["match"]) == ([2, 1], "none")
    assert "database" in got["launch"]["reason"]

    kinds = [failure.split(":")[0] for failure in got["failures"]]
    assert kinds == ["Error", "OverflowError", "ValueError", "Error"]
    assert "INVALID_KERNEL_ARGS" in got["failures"][-1]


@pytest.mark.heavy
def test_pip_installs_it_and_it_works_with_the_pyopencl_wheel(root, wgtune, use_module):
    source = shutil.copytree(root / "python", wgtune.folder / "source")
    site = wgtune.folder / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, source]
    subprocess.run(pip, timeout=300, check=True)

    version = wgtune.run("--version").stdout.split()[1]
    assert (site / f"wgtune-{version}.dist-info").is_dir()
    assert (site / "wgtune/py.typed").is_file()

    # The wheel brings an OpenCL loader of its own, beside the one that libwgtune links.
    python = root / os.environ.get("WGTUNE_VENV", "build/venv") / "bin/python"
    answer = tune(wgtune)
    assert_tuned(use_module(64, 48, python=python, module_folder=site), answer)
