"""`wgtune init` writes profiles that run as they are, and claims padding only where it is safe."""

import json
import subprocess

import jsonschema
import pytest

IMAGE_KERNEL = """
kernel void run(global const float *in, global float *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    %s
}"""

REDUCTION = """
kernel void total(global const float *in, global float *sums, local float *scratch) {
    int lane = get_local_id(0);
    scratch[lane] = in[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) scratch[lane] += scratch[lane + step];
    }
    if (lane == 0) sums[get_group_id(0)] = scratch[0];
}"""


@pytest.fixture
def init(wgtune, root):
    """Gives the profile, its arguments by name, and what was said. It is saved as k.json."""

    def run(source, *options):
        (wgtune.folder / "k.cl").write_text(source)
        done = wgtune.run("init", "k.cl", *options)
        (wgtune.folder / "k.json").write_text(done.stdout)

        profile = json.loads(done.stdout)
        jsonschema.validate(profile, json.loads((root / "docs/profile.schema.json").read_text()))
        return profile, {arg["name"]: arg for arg in profile["args"]}, done.stderr

    return run


def assert_runs(wgtune, size, *shapes):
    rows = wgtune.json("compare", "k.json", *shapes, "--size", size)
    assert [row["status"] for row in rows] == ["ok"] * len(shapes)


def test_a_guarded_kernel_gets_padding_and_tunes_as_it_is(wgtune, init):
    profile, args, said = init(IMAGE_KERNEL % "if (x < w && y < h) out[y * w + x] = in[x * h + y];")

    assert profile["padding"] is True
    assert (args["w"]["value"], args["h"]["value"]) == ("width", "height")
    assert 'guessed w\'s "value": "width"' in said
    assert (
        wgtune.json("tune", "k.json", "--size", "61x47", "--max-evaluations", 3)[0]["name"] == "k"
    )


@pytest.mark.parametrize(
    "body",
    [
        "out[y * w + x] = in[y * w + x];",
        "if (x > w || y >= h) return; out[y * w + x] = 1;",
        "if (x >= w || y >= w) return; out[y * w + x] = 1;",
        "float v = in[y * w + x]; if (x < w && y < h || v > 2) out[y * w + x] = v;",
        "out[min(y, h - 1) * w + min(x, w - 1)] += 1;",
        "if (x < w && y < h) out[y * get_global_size(0) + x] = 1;",
    ],
    ids=["no check", "off by one", "wrong side", "reads first", "clamps", "global size as width"],
)
def test_padding_is_only_suggested_for_an_unsafe_kernel(init, body):
    profile, _, said = init(IMAGE_KERNEL % body)
    assert profile["padding"] is False
    assert "padding is off" in said


def test_the_global_size_is_found_behind_an_included_macro(wgtune, init):
    (wgtune.folder / "at.h").write_text("#define AT(x, y) (y * get_global_size(0) + x)\n")
    source = '#include "at.h"' + IMAGE_KERNEL % "if (x < w && y < h) out[AT(x, y)] = 1;"
    assert init(source)[0]["padding"] is False


def test_buffers_are_as_long_as_the_kernel_needs(wgtune, init):
    _, args, _ = init("""
        kernel void grey(global const uchar *rgb, global uchar *g, constant float *weights,
                         int p, int q) {
            int x = get_global_id(0), y = get_global_id(1), i = y * q + x;
            if (y >= p || x >= q) return;
            g[i] = weights[0] * rgb[3 * i] + weights[1] * rgb[3 * i + 2] / 4;
        }""")

    assert args["rgb"]["count"] == "3 * width * height"
    assert args["g"]["count"] == "width * height"
    assert (args["p"]["value"], args["q"]["value"]) == ("height", "width")
    assert_runs(wgtune, "64x48", "8x8")


def test_a_matrix_behind_a_vector_kernel_is_square(init):
    _, args, _ = init("""
        kernel void product(global const float *a, global float *y, int rows, int cols) {
            int row = get_global_id(0);
            for (int k = 0; k < cols; k++) y[row] += a[row * cols + k];
        }""")
    assert (args["a"]["count"], args["y"]["count"]) == ("width * width", "width")


def test_typedefs_and_structs_are_resolved_by_the_compiler(wgtune, init):
    source = """
        typedef REAL real;
        typedef struct { char tag; float3 at; } body;
        kernel void run(global const body *bodies, global real *out, real scale, body origin) {
            out[get_global_id(0)] = scale * (bodies[get_global_id(0)].at.x - origin.at.x);
        }"""
    profile, args, _ = init(source, "--set", "REAL=float2")

    assert profile["options"] == "-DREAL=float2"
    assert (args["out"]["type"], args["scale"]["type"]) == ("float2*", "float2")
    assert (args["bodies"]["element_bytes"], args["origin"]["bytes"]) == (32, "00" * 32)
    assert_runs(wgtune, "256", "16")


def test_partial_sums_are_compared_by_their_sum(wgtune, init):
    profile, args, _ = init(REDUCTION)

    assert (args["sums"]["compare"], args["scratch"]["count"]) == ("sum", "local_x")
    assert profile["padding"] is False
    assert_runs(wgtune, "1024", profile["default_local"], "128")


def test_a_local_tile_gives_the_default_local_size(init):
    body = "local float t[T + 2][T + 2]; t[get_local_id(1)][get_local_id(0)] = x; out[x] = t[0][0];"
    assert init("#define T 8" + IMAGE_KERNEL % body)[0]["default_local"] == "8x8"


def test_images_and_samplers_get_formats_that_suit_them(wgtune, init):
    profile, args, _ = init("""
        kernel void run(read_only image2d_t a, write_only image2d_t b, sampler_t s) {
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(b, at, convert_float4(read_imageui(a, s, at)));
        }""")

    assert (args["a"]["data_type"], args["b"]["data_type"]) == ("unsigned_int8", "float")
    assert profile["padding"] is False
    assert_runs(wgtune, "32x16", "8x8")


def test_one_of_several_kernels_is_judged_alone(wgtune, init):
    source = REDUCTION + IMAGE_KERNEL % "if (x < w && y < h) out[y * w + x] = 1;"
    assert "--kernel picks another" in init(source)[2]

    profile, _, _ = init(source, "--kernel", "run", "--size", "640x480")
    assert (profile["name"], profile["sizes"], profile["padding"]) == ("run", ["640x480"], True)
    assert "it has: total" in wgtune.run("init", "k.cl", "--kernel", "nope", status=2).stderr


def test_a_kernel_that_crashes_the_trial_still_gets_a_profile(init):
    profile, _, said = init(IMAGE_KERNEL % "*(volatile global int *)(size_t)(8 * w) = 1;")
    assert "a trial launch failed" in said
    assert profile["padding"] is False


def test_a_profile_beside_its_source_names_it_by_a_relative_path(wgtune):
    (wgtune.folder / "flou é.cl").write_text(REDUCTION, encoding="utf-8-sig", newline="\r\n")
    with (wgtune.folder / "k.json").open("w") as out:
        command = [wgtune.path, "init", wgtune.folder / "flou é.cl"]
        subprocess.run(command, stdout=out, env=wgtune.env, check=True)

    assert json.loads((wgtune.folder / "k.json").read_text())["source"] == "flou é.cl"


@pytest.mark.parametrize(
    "source, cause",
    [("kernel void k() {\n  oops;\n}", "oops"), ("int f(void) { return 1; }", "has no kernel")],
)
def test_a_source_that_gives_no_profile_says_why(wgtune, source, cause):
    (wgtune.folder / "k.cl").write_text(source)
    done = wgtune.run("init", "k.cl", status=2)
    assert cause in done.stderr
    assert done.stdout == ""
