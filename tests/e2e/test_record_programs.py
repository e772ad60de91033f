"""Recording PyOpenCL, ffmpeg and OpenCV leaves their output as it is, and so does running them."""

import json
import os
import sys

import pytest
from conftest import Tool
from layered import Layered


@pytest.fixture(scope="module")
def script(tmp_path_factory, root, build):
    """One recording of a PyOpenCL script with every kind of launch."""
    layered = Layered(Tool(tmp_path_factory.mktemp("script")), root, build)
    # PyOpenCL's own cache of binaries makes the driver compile everything afresh.
    layered.tool.env["PYOPENCL_NO_CACHE"] = "1"
    layered.command = layered.foreign(sys.executable, layered.programs / "varied_launches.py")
    layered.printed, layered.works = layered.record(
        layered.command, "--keep", "kept", "--max-evaluations", "3"
    )
    return layered


def works_of(script, kernel):
    return [work for work in script.works if work["kernel"] == kernel]


def test_a_pyopencl_script_prints_the_same_alone_recorded_and_tuned(script):
    assert script.alone(script.command) == script.printed == script.run(script.command)

    changed = [local for local in script.locals() if local not in ("auto", "8", "512")]
    assert len(changed) >= 6


@pytest.mark.parametrize(
    "kernel",
    ["values", "aliased", "overlapping", "within_parent", "shifted", "sampled", "late_effect"],
)
def test_a_kernel_that_checks_its_arguments_finds_them_as_recorded(script, kernel):
    [work] = works_of(script, kernel)
    assert work["outcome"] == "tuned", work


@pytest.mark.parametrize(
    ("kernel", "reason"),
    [
        ("staged", "local memory"),
        ("fixed", "requires the size 8x1x1"),
        ("gated", "user event"),
        ("shared_memory", "shared virtual memory"),
        ("linked", "linked"),
    ],
)
def test_a_launch_that_cannot_be_captured_or_changed_is_skipped(script, kernel, reason):
    [work] = [work for work in works_of(script, kernel) if work["outcome"] == "skipped"]
    assert reason in work["reason"]


def test_advice_never_outgrows_the_programs_local_memory(script):
    [path] = (script.folder / "kept").glob("staged-1024-*.json")

    assert json.loads(path.read_text())["constraints"] == ["local_x <= 512"]
    assert "advice" in [work["outcome"] for work in works_of(script, "staged")]


def pip_python(root):
    return root / os.environ.get("WGTUNE_VENV", "build/venv") / "bin/python"


@pytest.mark.heavy
@pytest.mark.parametrize("wheel", [False, True])
def test_pyopencl_is_tuned_with_its_binary_cache_and_its_wheels_own_loader(
    wgtune, root, build, wheel
):
    layered = Layered(wgtune, root, build)
    python = pip_python(root) if wheel else sys.executable
    command = layered.foreign(python, layered.programs / "varied_launches.py")
    printed, _ = layered.record(command, "--max-evaluations", "3")

    assert layered.run(command) == printed == layered.alone(command)
    assert set(layered.locals()) > {"auto", "8", "512"}


def check_program(layered, command, kernels):
    printed, works = layered.record(command)

    assert {work["kernel"] for work in works if work["outcome"] == "tuned"} >= kernels, works
    assert layered.run(command) == printed == layered.alone(command)
    assert "auto" not in layered.locals()


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("name", "kernels"),
    [
        ("transpose_opencl", {"transpose"}),
        ("convolution_opencl=0m=1 2 1 2 4 2 1 2 1:0rdiv=1/16", {"convolution_global"}),
        ("avgblur_opencl=2", {"avgblur_horiz", "avgblur_vert"}),
        ("sobel_opencl", {"sobel_global"}),
    ],
)
def test_ffmpeg_gives_the_same_md5(wgtune, root, build, name, kernels):
    layered = Layered(wgtune, root, build)
    command = layered.foreign(
        *["ffmpeg", "-v", "error", "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl"],
        *["-f", "lavfi", "-i", "testsrc2=size=160x96", "-frames:v", "3"],
        *["-vf", f"format=yuv420p,hwupload,{name},hwdownload,format=yuv420p", "-f", "md5", "-"],
    )
    check_program(layered, command, kernels)


@pytest.mark.heavy
def test_opencv_gives_the_same_pictures_from_its_cached_binaries(wgtune, root, build):
    layered = Layered(wgtune, root, build)
    cache = wgtune.folder / "opencv"
    cache.mkdir()
    wgtune.env.update(OPENCV_OPENCL_DEVICE=":CPU:0", OPENCV_OPENCL_CACHE_DIR=str(cache))

    command = layered.foreign(pip_python(root), layered.programs / "opencv_pipeline.py", 192, 96, 2)
    check_program(layered, command, {"RGB2Gray", "resizeLN", "warpAffine"})
    assert len(list(cache.rglob("*.bin"))) >= 3
