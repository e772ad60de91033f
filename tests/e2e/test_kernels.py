"""The bundled kernels match their C references at awkward sizes, on PoCL and under Oclgrind."""

import itertools
import json
from pathlib import Path

import pytest

PROFILES = Path(__file__).resolve().parents[2] / "profiles"
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")

# Few votes, which still reach across a small image: Oclgrind is an interpreter.
SMALL_CIRCLES = "min_radius=5 max_radius=8 angles=24"

# A build for each path through each kernel, and a local size that it allows.
BUILDS = [
    ("transpose", "", "8x4"),
    ("convolution", "", "8x4"),
    ("hough", "", "8x4"),
    ("scale", "", "8x4"),
    ("copy", "", "32"),
    ("scale-fast", "VEC=16 ITEMS=4 STRIDED=1", "24"),
    ("scale-fast", "VEC=2 ITEMS=8 STRIDED=0", "24"),
    ("transpose-fast", "BLOCK=8 DOWN=0 TILE=0 PAD=0", "3x5"),
    ("transpose-fast", "BLOCK=4 DOWN=1 TILE=4352 PAD=1", "12x8"),
    ("convolution-fast", "VEC=8 ROWS=4 ALIGNED=0 TILE=0 radius=1", "5x3"),
    ("convolution-fast", "VEC=2 ROWS=4 ALIGNED=0 TILE=1 radius=8", "8x4"),
    ("convolution-separable", "VEC=2 ROWS=4 ALIGNED=0 TILE=0", "5x3"),
    ("hough-fast", "SPAN=2 VEC=4 SLICES=4", "8x6x1"),
]
FAST = sorted({name for name, settings, _ in BUILDS if settings})
EACH_BUILD = pytest.mark.parametrize(("name", "settings", "local"), BUILDS)


def compare(wgtune, profile, settings, local, size, **options):
    words = [word for setting in settings.split() for word in ("--set", setting)]
    return wgtune.run("compare", profile, local, "--size", size, "--json", *words, **options)


def assert_right(*args, **options):
    assert [row["status"] for row in json.loads(compare(*args, **options).stdout)] == ["ok"]


def variant(wgtune, name, edit):
    """A bundled profile without its constraints, changed by `edit`."""
    profile = json.loads((PROFILES / f"{name}.json").read_text())
    profile["source"] = str(PROFILES / profile["source"])
    profile.pop("constraints", None)
    edit(profile)

    path = wgtune.folder / "variant.json"
    path.write_text(json.dumps(profile))
    return path


@pytest.fixture
def oclgrind(wgtune):
    """Makes Oclgrind the only device, and yields a function that reads its complaints."""
    if not OCLGRIND.exists():
        pytest.skip("Oclgrind is not installed")

    icd, log = wgtune.folder / "oclgrind.icd", wgtune.folder / "oclgrind.log"
    icd.write_text(f"{OCLGRIND}\n")
    wgtune.env.update(
        OCL_ICD_VENDORS=str(icd),
        OCLGRIND_LOG=str(log),
        OCLGRIND_DATA_RACES="1",
        OCLGRIND_UNIFORM_WRITES="1",
    )
    return log.read_text


@EACH_BUILD
def test_a_kernel_is_right_at_awkward_sizes_on_a_128_item_device(wgtune, name, settings, local):
    for size in ("1x1", "342x129", "131x257"):
        assert_right(wgtune, name, settings, local, size, env={"POCL_MAX_WORK_GROUP_SIZE": "128"})


@EACH_BUILD
def test_a_kernel_is_clean_under_oclgrind(wgtune, oclgrind, name, settings, local):
    settings += f" {SMALL_CIRCLES}" * name.startswith("hough")

    for size in ("37x19", "24x16"):
        assert_right(wgtune, name, settings, local, size)
        assert oclgrind() == ""


@pytest.mark.parametrize(("aligned", "size"), [(1, "44x9"), (2, "43x9"), (2, "42x9"), (1, "43x9")])
@pytest.mark.parametrize("radius", [1, 2, 4])
def test_aligned_vectors_are_aligned_and_in_bounds(wgtune, oclgrind, aligned, size, radius):
    profile = variant(wgtune, "convolution-fast", lambda profile: None)
    settings = f"VEC=4 ROWS=4 ALIGNED={aligned} TILE=0 radius={radius}"

    assert_right(wgtune, profile, settings, "4x2", size)
    assert oclgrind() == ""


@pytest.mark.parametrize(
    ("name", "settings", "local"),
    [
        ("transpose-fast", "BLOCK=4 DOWN=0 TILE=4352 PAD=1", "5x3"),
        ("transpose-fast", "BLOCK=4 DOWN=0 TILE=4352 PAD=1", "32x16"),
        ("convolution-fast", "VEC=2 ROWS=8 ALIGNED=0 TILE=1", "32x16"),
        ("hough-fast", f"SPAN=2 VEC=4 SLICES=4 {SMALL_CIRCLES}", "2x3x3"),
    ],
)
def test_a_local_size_outside_the_constraints_is_still_right(
    wgtune, oclgrind, name, settings, local
):
    assert_right(wgtune, variant(wgtune, name, lambda profile: None), settings, local, "37x19")
    assert oclgrind() == ""


def test_hough_fast_loses_no_vote_when_its_list_overflows(wgtune):
    profile = variant(wgtune, "hough-fast", lambda profile: profile["args"][0].update(fill=255))

    assert_right(wgtune, profile, f"SPAN=8 VEC=4 SLICES=2 {SMALL_CIRCLES}", "8x8x1", "75x70")


def test_hough_reads_a_buffer_on_a_device_without_images(wgtune):
    def use_a_buffer(profile):
        fill = profile["args"][0]["fill"]
        profile["options"] = "-DWGTUNE_NO_IMAGES"
        profile["args"][0] = {
            "name": "image",
            "type": "uchar*",
            "count": "width*height",
            "fill": fill,
        }

    assert_right(wgtune, variant(wgtune, "hough", use_a_buffer), "", "8x4", "342x129")


@pytest.mark.parametrize("name", FAST)
def test_a_fast_profile_tunes_on_a_128_item_device(wgtune, name):
    limits = ("--effort", "quick", "--max-evaluations", 2, "--seed", 1)
    small = {"POCL_MAX_WORK_GROUP_SIZE": "128"}

    [result] = wgtune.json("tune", name, "--size", "131x67", *limits, env=small)
    assert result["check"] == "verified"


@pytest.mark.heavy
@pytest.mark.parametrize("name", FAST)
def test_every_build_is_right_and_clean_under_oclgrind(wgtune, oclgrind, name):
    params = json.loads((PROFILES / f"{name}.json").read_text())["params"]
    local = {"scale-fast": "16", "hough-fast": "4x4x1"}.get(name, "4x4")
    ran = 0

    for values, size in itertools.product(itertools.product(*params.values()), ("48x32", "53x35")):
        settings = " ".join(f"{key}={value}" for key, value in zip(params, values, strict=True))
        settings += f" {SMALL_CIRCLES}" * name.startswith("hough")

        done = compare(wgtune, name, settings, local, size, status=None)
        if "constraint" not in done.stdout + done.stderr:
            assert done.returncode == 0, settings + done.stdout + done.stderr
            assert oclgrind() == "", settings
            ran += 1

    assert ran >= 30
