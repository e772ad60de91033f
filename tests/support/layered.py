"""Runs programs alone, recorded and tuned, above the tests' layer with a virtual clock."""

import json
import os
import subprocess

QUICK = ("--effort", "quick", "--max-evaluations", "6", "--seed", "1")


class Layered:
    def __init__(self, tool, root, build):
        self.tool = tool
        self.folder = tool.folder
        self.programs = root / "tests/programs"
        self.build = build
        self.layer = build / "libwgtune-layer.so"
        self.log = tool.folder / "launches"
        self.scratch = tool.folder / "tmp"
        self.scratch.mkdir()
        tool.env["OPENCL_LAYERS"] = str(build / "tests/libclock-layer.so")
        tool.env["XDG_CACHE_HOME"] = str(tool.folder / "cache")
        tool.env["TMPDIR"] = str(self.scratch)
        # LeakSanitizer misjudges the thread-local storage of loaded libraries, and then crashes.
        tool.env["ASAN_OPTIONS"] += ":intercept_tls_get_addr=0"

    def launcher(self, kernel, size, *factors, options=(), source=None):
        source = source or self.programs / "launcher.cl"
        if kernel.startswith("show_group"):
            options = ["-o", "-DSHOW_GROUPS"]
        return [self.build / "tests/launcher", *options, source, kernel, size, *(factors or [3])]

    def foreign(self, *command):
        """Lets a program that was built without the sanitizers load a layer that has them."""
        linked = subprocess.check_output(["ldd", self.layer], text=True).split()
        runtimes = [word for word in linked if word.startswith("libasan")]
        preload = f"LD_PRELOAD={runtimes[0]} libstdc++.so.6" if runtimes else "LD_PRELOAD="
        return ["env", preload, "ASAN_OPTIONS=detect_leaks=0:exitcode=99", *command]

    def alone(self, command, env=None):
        return subprocess.check_output(
            list(map(str, command)),
            cwd=self.folder,
            env={**self.tool.env, **(env or {})},
            text=True,
        )

    def record(self, command, *options, **keys):
        """What the program printed, and the workloads, the costliest first."""
        done = self.tool.run("record", *QUICK, "--json", *options, "--", *command, **keys)
        *printed, workloads = done.stdout.splitlines(keepends=True)
        return "".join(printed), json.loads(workloads)

    def run(self, command, env=None):
        done = self.tool.run(
            "run", "--", *command, env={"LAUNCH_LOG": str(self.log), **(env or {})}
        )
        assert done.stderr == ""
        return done.stdout

    def launches(self):
        """The [global, local, nanoseconds] that reached the driver since the last call."""
        lines = self.log.read_text().splitlines()
        os.remove(self.log)
        return [line.split() for line in lines]

    def locals(self):
        return [local for _, local, _ in self.launches()]


def shape(sides):
    return "x".join(map(str, sides))
