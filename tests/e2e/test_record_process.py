"""Under `wgtune record` and `wgtune run` a program keeps its streams, signals and exit status."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.parametrize("command", ["record", "run"])

# Prints each signal that it gets, until SIGUSR2.
LISTENER = """
import os, signal
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGUSR2, signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(os.getpid(), flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGUSR2:
    print(int(number), flush=True)
"""


@pytest.fixture
def start(wgtune, command):
    """Starts a program under wgtune, in a process group of their own."""
    started = []
    (wgtune.folder / "tmp").mkdir()

    def start(*program, **keys):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        env = {**wgtune.env, "TMPDIR": str(wgtune.folder / "tmp")}
        line = [wgtune.path, command, "--", *program]
        started.append(subprocess.Popen(line, env=env, start_new_session=True, **pipes, **keys))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def test_streams_and_exit_status_are_the_programs(start):
    process = start("sh", "-c", "cat; echo complaint >&2; exit 42")
    stdout, stderr = process.communicate(b"\x00\xff input")

    assert (stdout, process.returncode) == (b"\x00\xff input", 42)
    assert stderr.startswith(b"complaint\nwgtune: the layer was never loaded: ")
    assert b"not seen to use OpenCL" in stderr
    assert b"background process" in stderr


def test_the_program_inherits_no_descriptor_and_no_signal_setting_of_ours(start):
    def settle():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})

    for program in ["ls", "/proc/self/fd"], ["grep", "^Sig[BI]", "/proc/self/status"]:
        alone = subprocess.check_output(program, stdin=subprocess.PIPE, preexec_fn=settle)
        assert start(*program, preexec_fn=settle).communicate()[0] == alone


def test_output_ends_when_the_program_closes_it(start):
    process = start("sh", "-c", "echo all; exec >&-; read line")

    assert process.stdout.read() == b"all\n"
    assert process.poll() is None


def test_an_inherited_pipe_ends_when_the_program_closes_it(start):
    reading, writing = os.pipe()
    process = start("bash", "-c", f"exec {writing}>&-; read -t 30 line", pass_fds=[writing])
    os.close(writing)

    with open(reading, "rb") as pipe:
        assert pipe.read() == b""
    process.communicate(b"still there\n")
    assert process.returncode == 0


def test_each_signal_arrives_once_whether_sent_to_wgtune_or_to_the_group(start):
    process = start(sys.executable, "-c", LISTENER)
    process.stdout.readline()

    for send in os.killpg, os.kill:
        for number in signal.SIGRTMIN, signal.SIGINT, signal.SIGTERM:
            send(process.pid, number)
            assert int(process.stdout.readline()) == number
        time.sleep(0.3)

    process.send_signal(signal.SIGUSR2)
    assert process.stdout.read() == b""
    assert process.wait() == 0


def test_death_by_a_signal_is_passed_on(start):
    assert start("sh", "-c", "kill -TERM $$").wait() == -signal.SIGTERM


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_sigkill_leaves_neither_the_program_nor_its_data(wgtune, start, send):
    process = start(sys.executable, "-c", LISTENER)
    pid = int(process.stdout.readline())
    [scratch] = (wgtune.folder / "tmp").iterdir()
    assert scratch.stat().st_mode & 0o077 == 0

    send(process.pid, signal.SIGKILL)
    eventually(lambda: has_ended(pid) and not scratch.exists())


def test_a_missing_program_is_bad_input(wgtune, command):
    done = wgtune.run(command, "--", "./nowhere", status=2)
    assert done.stderr == "wgtune: cannot run ./nowhere: No such file or directory\n"


def test_a_loader_without_layers_is_named(wgtune, command):
    loader = wgtune.folder / "libOpenCL.so.1"
    subprocess.run(["cc", "-shared", "-x", "c", os.devnull, "-o", loader], check=True)
    done = wgtune.run(command, "--", "sh", "-c", f"LD_PRELOAD={loader} sleep 1; true")

    assert f"{loader}, does not support layers" in done.stderr


def test_the_layer_is_found_where_it_is_installed_and_missed_with_a_reason(wgtune, build, command):
    (wgtune.folder / "bin").mkdir()
    wgtune.path = shutil.copy(wgtune.path, wgtune.folder / "bin")
    done = wgtune.run(command, "--", "echo", "unharmed")
    assert done.stdout == "unharmed\n"
    assert "libwgtune-layer.so is neither beside" in done.stderr

    layer = wgtune.folder / "lib/wgtune/libwgtune-layer.so"
    layer.parent.mkdir(parents=True)
    layer.write_text("damaged")
    done = wgtune.run(command, "--", "printenv", "OPENCL_LAYERS")
    assert done.stdout == f"{layer}\n"
    assert "file too short" in done.stderr
