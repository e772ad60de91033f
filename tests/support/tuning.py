"""Small kernels for the tuner's tests, and ways to look at what it stored."""

import sqlite3
from contextlib import closing

BRIEF = ("--effort", "quick", "--max-evaluations", 8)
TWO_DEVICES = {"POCL_DEVICES": "basic pthread"}


def kernel(body="", statement="out[i] = 2 * in[i];", check=True, attributes=""):
    """A kernel for the default profile, with x, y, i, lx and ly in scope."""
    return f"""
    {attributes} kernel void run(global const float *in, global float *out, int w, int h) {{
        int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
        {"int lx = get_local_size(0), ly = get_local_size(1);" if "lx" in body + statement else ""}
        {"if (x >= w || y >= h) return;" if check else ""}
        {body}
        {statement}
    }}
    """


def faults(build, **settings):
    """The environment for tests/programs/fault_layer.c."""
    chosen = {f"FAULT_{name.upper()}": str(value) for name, value in settings.items()}
    return {"OPENCL_LAYERS": str(build / "tests/libfault-layer.so"), **chosen}


def statuses(wgtune, *args, **options):
    """Of each size of a comparison."""
    return [row["status"] for row in wgtune.json("compare", *args, status=None, **options)]


def sql(wgtune, query):
    with closing(sqlite3.connect(wgtune.db, timeout=60)) as db:
        return db.execute(query).fetchall()


def answers(wgtune):
    return sql(wgtune, "SELECT count(*) FROM best")[0][0]
