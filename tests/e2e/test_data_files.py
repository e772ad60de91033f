"""Data files reach an argument with the values that NumPy sees in them."""

import subprocess

import numpy as np
import pytest
from data_files import npy, png

GRID = np.arange(12).reshape(3, 4) * 20
COLOURS = np.stack([GRID, GRID // 2, 255 - GRID], axis=2).astype("u1")
BYTES = GRID.astype("u1").tobytes()


@pytest.fixture
def load(wgtune, build):
    """Fills an argument at the size 4x3 from a file; gives its bytes, or the error as a string."""

    def run(name, contents, kind, **keys):
        (wgtune.folder / name).write_bytes(contents)
        count = {} if kind.startswith("image") else {"count": 12}
        arg = {"name": "a", "type": kind, "fill": {"file": name}, **count, **keys}
        command = [build / "tests/dump_arg", wgtune.profile("", sizes=["4x3"], args=[arg])]
        done = subprocess.run(command, capture_output=True, check=False)
        assert done.returncode in (0, 2), done.stderr
        return done.stderr.decode() if done.returncode else done.stdout

    return run


@pytest.mark.parametrize("dtype", ["u1", "<i2", ">u2", ">i4", "<u8", "<i8", "f2", ">f4", "f8"])
def test_an_array_of_any_type_is_converted(load, dtype):
    assert load("a.npy", npy(GRID.astype(dtype)), "float*") == GRID.astype("f4").tobytes()
    assert load("a.npy", npy(GRID.astype(dtype)), "uchar*") == BYTES


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_a_fortran_array_is_read_in_row_order(load, version):
    contents = npy(np.asfortranarray(COLOURS), version)
    assert load("é a.NPY", contents, "uchar*", count=36) == COLOURS.tobytes()


def test_large_integers_and_nans_survive(load):
    large = GRID + 2**62 + 1
    odd = np.array([np.nan, np.inf, -0.0] * 4)
    assert load("a.npy", npy(large), "ulong*") == large.tobytes()
    assert load("a.npy", npy(odd), "float*") == odd.astype("f4").tobytes()


def test_vectors_and_structs_take_their_natural_arrays(load):
    waves = (GRID + 1j).astype("c8")
    records = np.array([(i, i / 2) for i in range(12)], dtype=[("shape", "i4"), ("x", "f4")])
    padded = np.pad(COLOURS, [(0, 0), (0, 0), (0, 1)])
    assert load("a.npy", npy(waves), "float2*") == waves.tobytes()
    assert load("a.npy", npy(records), "struct*", element_bytes=8) == records.tobytes()
    assert load("a.npy", npy(COLOURS), "uchar3*") == padded.tobytes()


@pytest.mark.parametrize(
    "name, contents",
    [
        ("a.bin", BYTES),
        ("a.pgm", b"P5\n# a comment\n4 3\n255\n" + BYTES),
        ("a.pgm", b"P5\r\n4 3\r\n255\r\n" + BYTES),
        ("a.pgm", b"P5 4 3 1000\n" + GRID.astype(">u2").tobytes()),
        ("a.pgm", b"P2\r\n4 3\r\n255\r\n" + " ".join(map(str, GRID.flat)).encode()),
        ("a.png", png(GRID.astype("u1")[..., None])),
        ("a.png", png(GRID.astype("u2")[..., None])),
        ("a.png", png(GRID.astype("u1")[..., None], bytes(i // 3 for i in range(768)))),
    ],
    ids=["raw", "pgm", "pgm-crlf", "pgm-16", "pgm-plain", "png", "png-16", "png-palette"],
)
def test_integers_get_a_pictures_samples_as_stored(load, name, contents):
    assert load(name, contents, "uchar*") == BYTES


def test_a_picture_is_fitted_to_the_arguments_channels(load):
    opaque = np.full((3, 4, 1), 255, "u1")
    bgra = np.concatenate([COLOURS[..., ::-1], opaque], axis=2).astype("u2") * 257
    image = {"channels": "BGRA", "data_type": "unorm_int16"}
    grey = np.frombuffer(load("a.png", png(COLOURS), "float*"), "f4")

    assert load("a.png", png(COLOURS), "uchar*", count=36) == COLOURS.tobytes()
    assert load("a.png", png(COLOURS), "image2d_t", **image) == bgra.tobytes()
    assert np.allclose(grey, (COLOURS @ [0.299, 0.587, 0.114]).ravel() / 255, atol=0.002)


@pytest.mark.parametrize(
    "name, contents, cause",
    [
        ("a.bin", BYTES[1:], "it has 11 bytes of data, but the argument needs 12"),
        ("a.npy", npy(GRID[1:]), "it has 8 values, but the argument needs 12"),
        ("a.npy", npy(GRID)[:-1], "promises 96 bytes of data, but it has 95"),
        ("a.npy", npy(GRID * 2), "280, at 7, does not fit the type uchar"),
        ("a.npy", npy(GRID + 0.5), "does not fit the type uchar"),
        ("a.npy", npy(GRID.astype("U3")), "is not a number"),
        ("a.npy", npy(GRID).replace(b"(3, 4)", b"(-3,4)"), "header is damaged"),
        ("a.npy", BYTES, "not a .npy file"),
        ("a.pgm", b"P5 4 3 255\n" + BYTES[1:], "cut short"),
        ("a.pgm", b"P5 99999 99999 255\n", "the picture is 99999x99999"),
        ("a.png", png(COLOURS)[:-30], "cut short"),
        ("a.png", BYTES, "Not a PNG file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_does_not_fit_is_refused_with_its_cause(load, name, contents, cause):
    message = load(name, contents, "uchar*")
    assert f"{name}: " in message
    assert cause in message
