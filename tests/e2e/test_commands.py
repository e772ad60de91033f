"""devices, candidates, compare and the command line itself."""

import pytest
from tuning import faults, kernel

SMALL_DEVICE = {"POCL_MAX_WORK_GROUP_SIZE": "128"}


def test_devices_lists_the_limits(wgtune):
    (device,) = wgtune.json("devices", env=SMALL_DEVICE)
    assert (device["type"], device["max_work_group_size"], device["default"]) == ("cpu", 128, True)
    assert device["name"] in wgtune.run("devices").stdout


def test_without_a_device_it_says_what_to_install(wgtune):
    done = wgtune.run("tune", status=1, env={"OCL_ICD_VENDORS": str(wgtune.folder)})
    assert "no OpenCL device" in done.stderr
    assert "pocl-opencl-icd" in done.stderr or "nvidia.icd" in done.stderr


def test_an_unregistered_nvidia_library_gets_its_cure(wgtune):
    library = wgtune.folder / "libnvidia-opencl.so.1"
    library.touch()
    done = wgtune.run("devices", env={"LD_LIBRARY_PATH": str(wgtune.folder)})
    assert f"echo {library} | sudo tee /etc/OpenCL/vendors/nvidia.icd" in done.stderr


def test_candidates_are_every_size_where_padding_is_allowed(wgtune):
    listed = wgtune.run("candidates", "transpose", "--size", "7x5", env=SMALL_DEVICE).stdout.split()
    assert listed == [f"{x}x{y}" for x in range(1, 129) for y in range(1, 128 // x + 1)]


def test_candidates_are_only_divisors_without_padding(wgtune):
    listed = wgtune.json(
        "candidates", wgtune.profile(kernel()), "--size", "342x129", env=SMALL_DEVICE
    )
    assert [row["local"] for row in listed] == [
        [x, y]
        for x in range(1, 129)
        for y in range(1, 129)
        if 342 % x == 129 % y == 0 and x * y <= 128
    ]


def test_candidates_follow_params_constraints_and_required_sizes(wgtune):
    source = kernel(attributes="__attribute__((reqd_work_group_size(T, 2, 1)))")
    profile = wgtune.profile(source, params={"T": [4, 8, 16, 5]}, constraints=["T != 8"])
    assert wgtune.run("candidates", profile).stdout == "4x2 T=4\n16x2 T=16\n"


def test_compare_names_the_broken_rule_and_the_nearest_legal_size(wgtune):
    env = {"POCL_MAX_WORK_GROUP_SIZE": "256"}
    rows = wgtune.json("compare", "hough", "32x32", "64x64", status=1, env=env)
    assert [row["status"] for row in rows] == ["illegal", "illegal"]
    assert rows[0]["reason"].startswith("32 × 32 = 1024 work-items; the device allows 256")
    assert rows[1]["nearest"] == [16, 16]
    assert not any("median_ns" in row for row in rows)


def test_compare_explains_a_size_that_does_not_divide(wgtune):
    done = wgtune.run("compare", wgtune.profile(kernel()), "16x7", status=1)
    assert "7 does not divide the range's 48 in y" in done.stdout


def test_compare_tells_which_size_is_faster(wgtune):
    slow = "float s = 0; if (lx == 4) for (int k = 0; k < 20000; k++) s += in[(i + k) % w];"
    profile = wgtune.profile(kernel(slow, "out[i] = s < 0 ? s : in[i];"))
    rows = wgtune.json("compare", profile, "4x4", "8x8")
    assert [row["verdict"] for row in rows] == ["slower", "fastest"]
    assert rows[0]["interval_ns"][0] <= rows[0]["median_ns"] <= rows[0]["interval_ns"][1]


def test_shapes_may_be_spelt_as_people_type_them(wgtune):
    rows = wgtune.json("compare", "transpose", "4X64", "4×64", "4,64", "AUTO", "--size", "64 x 64")
    assert [row["local"] for row in rows] == [[4, 64], [4, 64], [4, 64], None]


def test_hough_reads_a_buffer_where_there_are_no_images(wgtune, build):
    env = faults(build, no_images=1)
    assert wgtune.json("compare", "hough", "8x8", "--size", "60x50", env=env)[0]["status"] == "ok"


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["tune", "transpose", "--size", "0x5"], 2, "at least 1"),
        (["tune", "transpose", "--size", "99999999999999999999x4"], 2, "limit"),
        (["tune", "transpose", "--size", "1000000x1000000"], 2, "too large"),
        (["tune", "transpose", "--size", "4x"], 2, "4x64"),
        (["tune", "--device", "no such card"], 2, "no device matches"),
        (["tune", "--device", "7"], 2, "no device matches"),
        (["tune", "--db", "/proc/wgtune.db"], 1, "/proc/wgtune.db"),
        (["tune", "--effort", "hard"], 2, "exhaustive"),
        (["tune", "--time-limit", "-1"], 2, "--time-limit"),
        (["tune", "--max-evaluations", "0"], 2, "at least 1"),
        (["tune", "--sise", "4"], 2, "did you mean --size"),
        (["tune", "--size"], 2, "needs a value"),
        (["tune", "transpos"], 2, "transpose"),
        (["tnue"], 2, 'did you mean "tune"'),
        (["compare", "transpose"], 2, "usage"),
        (["compare", "transpose", "0x4"], 2, "at least 1"),
        (["devices", "extra"], 2, "extra"),
    ],
)
def test_bad_input_gets_one_line_and_its_exit_status(wgtune, args, status, cause):
    done = wgtune.run(*args, status=status)
    assert cause in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_every_command_has_help_with_examples_within_80_columns(wgtune):
    listing = wgtune.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = [line.split()[0] for line in listing.splitlines()]
    assert len(names) == 14
    for name in names:
        text = wgtune.run(name, "--help").stdout
        assert f"  wgtune {name}" in text.split("Examples:")[1]
        assert max(map(len, text.splitlines())) <= 80
