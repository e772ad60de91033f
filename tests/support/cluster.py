"""A real Slurm of one node, on loopback, whose every file lies in one private folder."""

import contextlib
import os
import pwd
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CONFIG = """\
ClusterName=wgtune
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Features=small,large
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder, stack):
        self.folder = folder
        self.stack = stack
        # Inside somebody's job, Slurm's own variables would lead to their cluster.
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH"))}
        self.env["SLURM_CONF"] = str(folder / "slurm.conf")
        self.env["PATH"] += ":/usr/sbin"

    def run(self, *command):
        """The output of a client such as squeue."""
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=60, check=False
        ).stdout.strip()

    def wait_until(self, condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, (self.folder / "daemons.log").read_text()
            time.sleep(0.2)

    def wait_until_idle(self):
        self.wait_until(lambda: self.run("squeue", "--noheader") == "")

    def start_daemon(self, *command):
        with open(self.folder / "daemons.log", "a") as log:
            daemon = subprocess.Popen(
                command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.stack.callback(stop, daemon)

    def start_munge(self):
        key = self.folder / "munge.key"
        key.touch(mode=0o600)
        key.write_bytes(os.urandom(128))

        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={self.folder}/munge.{name}" for option, name in files.items()]
        self.start_daemon("munged", "--foreground", *options)
        self.wait_until((self.folder / "munge.socket").exists, seconds=30)

    def start_slurm(self):
        controller_port, node_port = free_ports(2)
        config = CONFIG.format(
            folder=self.folder,
            user=pwd.getpwuid(os.getuid()).pw_name,
            controller_port=controller_port,
            node_port=node_port,
        )
        (self.folder / "slurm.conf").write_text(config)
        (self.folder / "state").mkdir()
        (self.folder / "spool").mkdir()

        self.start_daemon("slurmctld", "-D")
        self.start_daemon("slurmd", "-D", "-N", "localhost")
        self.wait_until(lambda: self.run("sinfo", "--noheader", "--format=%t") == "idle", 60)
        self.stack.callback(self.cancel_jobs)

    def cancel_jobs(self):
        self.run("scancel", "--partition=all")
        self.wait_until_idle()


def stop(daemon):
    daemon.terminate()
    try:
        daemon.wait(timeout=20)
    except subprocess.TimeoutExpired:
        daemon.kill()
        daemon.wait()


@contextlib.contextmanager
def running_cluster():
    # munged wants a socket that everyone can reach, which rules out pytest's own folders.
    with (
        tempfile.TemporaryDirectory(prefix="wgtune-slurm-") as name,
        contextlib.ExitStack() as stack,
    ):
        os.chmod(name, 0o711)
        cluster = Cluster(Path(name), stack)
        cluster.start_munge()
        cluster.start_slurm()
        yield cluster
