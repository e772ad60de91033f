"""Fixtures for every test, the collector of the C unit tests, and the closing count."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("WGTUNE_BUILD", "build/sanitize")

# The tests run on PoCL alone, whatever else is installed. It leaks, which is not ours to report.
os.environ.setdefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
os.environ.setdefault("POCL_CACHE_DIR", str(ROOT / "build/pocl-cache"))
os.environ["LSAN_OPTIONS"] = f"suppressions={ROOT}/tests/support/leaks.supp:print_suppressions=0"
os.environ["ASAN_OPTIONS"] = "exitcode=99:allocator_may_return_null=1"
os.environ["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"

# A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Tool:
    """Runs wgtune in a scratch folder, with a database of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.path = BUILD / "wgtune"
        self.db = folder / "wgtune.db"
        self.env = {**os.environ, "WGTUNE_DB": str(self.db), "WGTUNE_LOCK_DIR": str(folder)}

    def run(self, *args, status=0, env=None):
        """The finished process, which must have exited with `status` unless that is None."""
        with self.start(*args, env=env) as process:
            try:
                stdout, stderr = process.communicate(timeout=600)
            finally:
                process.kill()
        assert status is None or process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def start(self, *args, env=None):
        return subprocess.Popen(
            [self.path, *map(str, args)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def profile(self, source, name="mine", **keys):
        """Writes a kernel and its profile. By default: run(float *in, float *out, int w, int h)."""
        (self.folder / f"{name}.cl").write_text(source)
        profile = {
            "name": name,
            "source": f"{name}.cl",
            "kernel": "run",
            "sizes": ["64x48"],
            "args": [
                {"name": "in", "type": "float*", "count": "width * height"},
                {"name": "out", "type": "float*", "count": "width * height", "fill": 0},
                {"name": "w", "type": "int", "value": "width"},
                {"name": "h", "type": "int", "value": "height"},
            ],
            **keys,
        }
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(profile))
        return path


@pytest.fixture
def wgtune(tmp_path):
    return Tool(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


class UnitProgram(pytest.File):
    """A cmocka program, which runs once and reports each of its tests on its own."""

    finished = None

    def collect(self):
        for name in re.findall(r"cmocka_unit_test\w*\(\s*(\w+)", self.path.read_text()):
            yield UnitTest.from_parent(self, name=name)

    def outcome(self, scratch):
        self.finished = self.finished or subprocess.run(
            [BUILD / "tests" / self.path.stem],
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=600,
            check=False,
        )
        return self.finished


class UnitTest(pytest.Item):
    def runtest(self):
        done = self.parent.outcome(self.config._tmp_path_factory.mktemp("unit"))
        passed = f"OK ] {self.name}\n" in done.stdout
        # A leak or a crash fails the program without failing a test.
        if not passed or (done.returncode != 0 and "FAILED" not in done.stdout):
            pytest.fail(done.stdout, pytrace=False)


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".c" and file_path.name.startswith("test_"):
        return UnitProgram.from_parent(parent, path=file_path)
    return None


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    failed = len(stats.get("failed", [])) + len(stats.get("error", []))
    print(f"{len(stats.get('passed', []))} passed, {failed} failed")
