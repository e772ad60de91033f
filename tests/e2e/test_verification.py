"""A wrong result is never crowned: each way in which kernels and drivers go wrong."""

import struct

import pytest
from tuning import BRIEF, TWO_DEVICES, answers, faults, kernel, statuses

EVERY_SIZE = ("--size", "16x2", "--effort", "exhaustive")
CRASH = "*(volatile global int *)(size_t)(w - w + 8) = 1;"
HANG = "while (((volatile global const float *)in)[0] >= 0) {}"
PLAIN = kernel().replace("void run", "void plain")
SIDES = [
    {"name": "w", "type": "int", "value": "width"},
    {"name": "h", "type": "int", "value": "height"},
]


def buffers(**out):
    return [
        {"name": "in", "type": "float*", "count": "width * height"},
        {"name": "out", "type": "float*", "count": "width * height", "fill": 0, **out},
        *SIDES,
    ]


def refusal(wgtune, *args, **options):
    """The message of a tuning that must store nothing."""
    done = wgtune.run("tune", *args, status=1, **options)
    assert answers(wgtune) == 0
    return done.stderr


def test_a_size_that_skips_rows_never_wins(wgtune):
    slow = "float s = 0; for (int k = 0; k < 9000; k++) s += in[(i + k) % w];"
    source = kernel(f"if (lx != 4 && y > 0) return; {slow}", "out[i] = s;")
    (row,) = wgtune.json("tune", wgtune.profile(source, default_local="4x1"), *EVERY_SIZE)
    assert row["local"][0] == 4


def test_a_reference_kernel_overrules_a_wrong_auto(wgtune):
    source = kernel("if (lx != 4) return;") + PLAIN
    (row,) = wgtune.json("tune", wgtune.profile(source, reference={"kernel": "plain"}), *EVERY_SIZE)
    assert (row["local"][0], row["check"], row["baseline_median_ns"]) == (4, "verified", None)


def test_output_that_depends_on_the_size_needs_something_to_settle_it(wgtune):
    message = refusal(
        wgtune, wgtune.profile(kernel(statement="out[i] = lx == 16 && ly == 16;")), *BRIEF
    )
    assert "depends on the local size" in message and "default_local" in message


def test_a_launch_that_writes_nothing_cannot_pass(wgtune):
    profile = wgtune.profile(kernel("if (lx == 8) return;"), default_local="4x4")
    assert statuses(wgtune, profile, "4x4", "8x8", "2x2") == ["ok", "wrong-output", "ok"]
    assert "changed no buffer" in refusal(wgtune, wgtune.profile(kernel(statement="")), *BRIEF)


def test_a_size_that_damages_its_input_is_wrong_and_harms_no_other(wgtune):
    source = kernel(statement="out[i] = in[i]; if (lx == 8) ((global float *)in)[i] = -1;")
    profile = wgtune.profile(source, default_local="4x4")
    assert statuses(wgtune, profile, "8x8", "2x2") == ["wrong-output", "ok"]


def test_buffers_are_restored_before_every_launch(wgtune):
    source = kernel(f"if (out[i] != 0) {CRASH}", "out[i] += 1 + in[i];")
    assert statuses(wgtune, wgtune.profile(source), "4x4", "8x8") == ["ok", "ok"]


@pytest.mark.parametrize("gpu", ["no such name", "pthread"])
def test_stray_writes_and_wrong_values_are_caught_on_the_host_and_on_the_device(wgtune, build, gpu):
    body = "if (lx == 2) out[w * h] = 0; if (lx == 8) out[-1] = 0;"
    source = kernel(body, "out[i] = in[i] + (lx == 16 && i == w * h - 1);")
    profile = wgtune.profile(source, default_local="4x4")
    found = statuses(wgtune, profile, "2x2", "8x8", "16x16", "32x1", env=faults(build, gpu=gpu))
    assert found == ["out-of-bounds", "out-of-bounds", "wrong-output", "ok"]


@pytest.mark.parametrize(("fault", "status"), [(CRASH, "crashed"), (HANG, "timed-out")])
def test_a_crash_or_a_hang_costs_one_size(wgtune, fault, status):
    profile = wgtune.profile(kernel(f"if (lx == 2 && ly == 2) {fault}"))
    (row,) = wgtune.json(
        "tune", profile, "--size", "4x2", "--effort", "exhaustive", "--launch-timeout", 1
    )
    assert row["local"] != [2, 2] and row["evaluated"] == 6
    assert wgtune.run("report", "--format", "json").stdout.count(f'"{status}"') == 1


def test_after_a_crash_sizes_are_still_held_against_the_baseline(wgtune):
    profile = wgtune.profile(kernel(f"if (lx == 2) {CRASH}", "out[i] = lx;"), default_local="4x4")
    assert statuses(wgtune, profile, "2x2", "8x8", "4x8") == ["crashed", "wrong-output", "ok"]


def test_a_kernel_that_always_crashes_ends_with_a_clear_message(wgtune):
    message = refusal(wgtune, wgtune.profile(kernel(CRASH), padding=True))
    assert "no size that was tried is correct" in message and "crashed" in message


BEGINNERS = [kernel(check=False), kernel("i = y * get_global_size(0) + x;")]


@pytest.mark.parametrize("source", BEGINNERS, ids=["no bounds check", "global size as width"])
def test_a_false_claim_of_padding_is_caught_and_divisors_still_tune(wgtune, source):
    assert wgtune.json("tune", wgtune.profile(source), *BRIEF)[0]["global"] == [64, 48]

    done = wgtune.run("tune", wgtune.profile(source, padding=True), *BRIEF)
    assert '"padding" is true, but' in done.stderr
    assert wgtune.json("query", "mine", "--size", "64x48", "--padded")["global"] == [64, 48]


def test_an_expected_file_verifies_and_withdraws_an_answer_that_it_proves_wrong(wgtune):
    def expecting(value):
        (wgtune.folder / "out.raw").write_bytes(struct.pack("f", value) * 64 * 48)
        return wgtune.profile(kernel(statement="out[i] = 7;"), args=buffers(expected="out.raw"))

    assert wgtune.json("tune", expecting(7), *BRIEF)[0]["check"] == "verified"
    assert "it is 7 7 7" in refusal(wgtune, expecting(8), *BRIEF)


@pytest.mark.parametrize(
    ("rule", "statement"),
    [
        ("sum", "if (i % lx == 0) out[i] = lx;"),
        ("sorted", "out[(i + lx) % (w * h)] = in[i];"),
        ("ignore", "out[i] = lx;"),
    ],
)
def test_output_that_rightly_varies_says_how_to_compare(wgtune, rule, statement):
    source = kernel(statement=statement)
    assert statuses(wgtune, wgtune.profile(source, default_local="4x4"), "8x8") == ["wrong-output"]
    profile = wgtune.profile(source, default_local="4x4", args=buffers(compare=rule))
    assert statuses(wgtune, profile, "8x8") == ["ok"]


def test_rounding_differences_pass(wgtune):
    profile = wgtune.profile(kernel(statement="out[i] = in[i] * (1 + lx * 1e-7f);"))
    assert statuses(wgtune, profile, "4x4", "16x16") == ["ok", "ok"]


@pytest.mark.parametrize("reference", ["bundled", "none", "device"])
def test_a_gpu_without_byte_stores_stores_nothing_and_is_named(wgtune, build, root, reference):
    (wgtune.folder / "in.raw").write_bytes(bytes(range(3, 67)))
    args = [
        {"name": "in", "type": "uchar*", "count": 64, "fill": {"file": "in.raw"}},
        {"name": "out", "type": "uchar*", "count": 64, "fill": 0},
        *SIDES,
    ]
    own = wgtune.profile(
        (root / "kernels/scale.cl").read_text(), kernel="scale", sizes=["8x8"], args=args
    )
    words = {"bundled": ["scale"], "none": [own], "device": [own, "--reference-device", "cpu"]}
    env = {**TWO_DEVICES, **faults(build, gpu="pthread", no_byte_stores=1)}

    message = refusal(wgtune, *words[reference], *BRIEF, env=env)
    assert "it is 6 0 0 0 14 0 0 0 …, but should be 6 8 10 12 14" in message
    assert "cl_khr_byte_addressable_store" in message
    wgtune.run("tune", *words[reference], *BRIEF, "--device", "cpu", env=env)


def test_the_cpus_second_opinion_can_be_declined(wgtune, build):
    env = {**TWO_DEVICES, **faults(build, gpu="pthread", no_byte_stores=1)}
    words = [wgtune.profile(kernel()), "--size", "2x1"]
    assert "--reference-device none" in refusal(wgtune, *words, env=env)
    wgtune.run("tune", *words, "--reference-device", "none", env=env)


def test_another_device_can_be_the_reference(wgtune):
    words = ["tune", wgtune.profile(kernel()), *BRIEF, "--device", "pthread"]
    assert wgtune.json(*words, env=TWO_DEVICES)[0]["check"] == "consistent"
    assert (
        wgtune.json(*words, "--reference-device", "basic", env=TWO_DEVICES)[0]["check"]
        == "verified"
    )


def test_no_size_above_the_kernels_limit_is_given_out_unless_it_ran(wgtune, build):
    env = faults(build, kernel_limit=16, refuse_above=16)
    profile = wgtune.profile(kernel(), default_local="4x4")
    assert statuses(wgtune, profile, "4x4", "8x8", env=env) == ["ok", "refused"]
    assert statuses(wgtune, profile, "8x8", env=faults(build, kernel_limit=16)) == ["ok"]

    x, y = wgtune.json("tune", profile, "--effort", "quick", env=env)[0]["local"]
    assert x * y <= 16


@pytest.mark.parametrize("lie", ["zero", "backwards", "long"])
def test_an_impossible_time_is_no_sample(wgtune, build, lie):
    env = faults(build, timer=lie, timer_x=8)
    assert statuses(wgtune, wgtune.profile(kernel()), "4x4", "8x8", env=env) == ["ok", "refused"]


def test_a_timer_that_always_lies_stores_nothing(wgtune, build):
    message = refusal(
        wgtune, wgtune.profile(kernel()), "--size", "4x2", env=faults(build, timer="zero")
    )
    assert "timer" in message


def test_a_timer_that_flatters_a_slow_size_is_not_believed(wgtune, build):
    slow = "float s = 0; if (lx == 8) for (int k = 0; k < 30000; k++) s += in[(i + k) % w];"
    profile = wgtune.profile(kernel(slow, "out[i] = s < 0 ? s : in[i];"))
    rows = wgtune.json(
        "compare", profile, "4x4", "8x8", env=faults(build, timer="short", timer_x=8)
    )
    assert rows[0]["verdict"] == "fastest"


def test_too_much_local_memory_never_reaches_the_driver(wgtune):
    source = kernel("tile[0] = 1;").replace("int h)", "int h, local float *tile)")
    args = [
        *buffers(),
        {"name": "tile", "type": "local float*", "count": "local_x == 8 ? 1 << 28 : 4"},
    ]
    rows = wgtune.json("compare", wgtune.profile(source, args=args), "4x4", "8x8", "auto", status=1)
    assert [row["status"] for row in rows] == ["ok", "illegal", "illegal"]
    assert "local memory" in rows[1]["reason"]


def test_a_build_error_shows_the_compilers_log_with_the_users_line(wgtune):
    profile = wgtune.profile("\n\nkernel void run() { nonsense; }")
    assert (
        "mine.cl:3:21: use of undeclared identifier 'nonsense'"
        in wgtune.run("tune", profile, status=2).stderr
    )
    assert statuses(wgtune, profile, "4x4") == ["build-failed"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"args": buffers()[:3]}, "has 3 arguments, but the kernel takes 4"),
        ({"args": buffers(type="int*")}, 'args[1] "out"'),
        ({"args": [*buffers()[:3], {"name": "h", "type": "float", "value": 1}]}, "`int h`"),
        ({"args": [*buffers()[:3], {"name": "h", "type": "int*", "count": 1}]}, "`int h`"),
        ({"kernel": "walk"}, 'no kernel "walk"; it has: run'),
        ({"default_local": "7x7"}, "7 does not divide"),
    ],
)
def test_a_profile_that_does_not_fit_the_kernel_is_caught_before_a_launch(wgtune, keys, cause):
    assert cause in wgtune.run("tune", wgtune.profile(kernel(CRASH), **keys), status=2).stderr


@pytest.mark.parametrize(
    ("typedef", "cause"),
    [("float", "`side h`"), ("struct { int value, spare; }", "a struct of 8 bytes")],
)
def test_the_type_behind_a_typedef_must_match_too(wgtune, typedef, cause):
    source = f"""typedef {typedef} side;
    kernel void run(global float *in, global float *out, int w, side h) {{ out[0] = 1; }}"""
    assert cause in wgtune.run("tune", wgtune.profile(source), status=2).stderr


def test_a_first_build_that_no_other_agrees_with_is_not_stored(wgtune):
    profile = wgtune.profile(kernel(statement="out[i] = 1 + (V == 8);"), params={"V": [8, 1, 2]})
    assert "no other build gives the output of -DV=8" in refusal(wgtune, profile, "--size", "2x1")


def test_a_first_build_that_does_not_compile_gives_way(wgtune):
    profile = wgtune.profile(kernel() + "\n#if V == 1\n#error\n#endif", params={"V": [1, 2]})
    assert wgtune.json("tune", profile, "--size", "2x1")[0]["params"] == {"V": 2}


def test_auto_is_no_baseline_where_it_could_break_a_constraint(wgtune):
    profile = wgtune.profile(kernel("if (lx != 2) return;"), constraints=["local_x == 2"])
    (row,) = wgtune.json("tune", profile, *BRIEF)
    assert row["local"][0] == row["baseline_local"][0] == 2


def test_a_device_is_not_its_own_reference(wgtune):
    (row,) = wgtune.json("tune", wgtune.profile(kernel()), *BRIEF, "--reference-device", "cpu")
    assert row["check"] == "consistent"


def test_a_limit_does_not_skip_the_check_for_size_dependence(wgtune):
    profile = wgtune.profile(kernel(statement="out[i] = lx;"))
    assert "depends on the local size" in refusal(wgtune, profile, "--max-evaluations", 1)


def test_a_refuted_claim_of_padding_stays_refuted(wgtune):
    profile = wgtune.profile(kernel(check=False), padding=True, sizes=["4x4"])
    for effort in ("quick", "normal"):
        assert wgtune.json("tune", profile, "--effort", effort)[0]["legal"] == 9


def test_no_group_outgrows_the_default_that_a_local_array_was_made_for(wgtune):
    body = """local float tile[2][4];
    tile[get_local_id(1)][get_local_id(0)] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);"""
    source = kernel(body, "out[i] = tile[get_local_id(1)][get_local_id(0)];", check=False)
    assert wgtune.json("tune", wgtune.profile(source, default_local="4x2"), *BRIEF)[0]["legal"] == 6
