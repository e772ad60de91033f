"""Sixteen writers and readers on one database, killed at random, while its disk fills and clears.

Usage: storm.py WGTUNE FOLDER [DISK]
DISK is a small file system for the database, which the storm fills to the last byte. Without it,
a limit on the size of files makes the writes fail instead. Prints how the commands ended.
"""

import contextlib
import json
import random
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from archives import make_run, make_trial, write_archive

WRITERS, READERS, WAVE_COMMANDS, RUNS_PER_MERGE = 10, 6, 48, 3
DONE, FAILED, KILLED = 0, 1, -signal.SIGKILL


class Storm:
    def __init__(self, wgtune, folder, disk=None):
        self.wgtune = wgtune
        self.folder = Path(folder)
        self.disk = disk and Path(disk)
        self.db = Path(disk or folder) / "wgtune.db"
        self.journal = self.db.with_name("wgtune.db-journal")
        self.committed = []
        self.endings = []
        self.full = False

    def set_full(self, full):
        self.full = full
        if not self.disk:
            return

        ballast = self.disk / "ballast"
        ballast.unlink(missing_ok=True)
        with contextlib.suppress(OSError), open(ballast, "wb", buffering=0) as file:
            while self.full:
                file.write(bytes(65536))

    def strike(self, process, chance):
        """Kills at a random moment, or as soon as some writer is in the midst of a transaction."""
        deadline = time.monotonic() + chance.uniform(0, 0.3)
        aimed = chance.random() < 0.5
        while time.monotonic() < deadline and not (aimed and self.journal.exists()):
            time.sleep(0.001)
        process.kill()

    def run(self, *args, chance=None):
        command = [self.wgtune, *args, "--db", self.db]
        if self.full and not self.disk:
            command = ["prlimit", f"--fsize={self.db.stat().st_size}", *command]

        # Python ignores SIGXFSZ, and so then does the child: its write fails, as on a full disk.
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, restore_signals=False, **pipes) as process:
            if chance and chance.random() < 0.3:
                self.strike(process, chance)
            output, message = process.communicate()

        if process.returncode == FAILED:
            assert self.full and args[0] == "merge" and str(self.db) in message, message
        else:
            assert process.returncode in (DONE, KILLED), (process.returncode, message)
        self.endings.append(f"{args[0]} {process.returncode}")
        return output if process.returncode == DONE else None

    def write(self, name, chance=None):
        runs = [make_run(name, time_us=1 + n) for n in range(RUNS_PER_MERGE)]
        for run in runs:
            run["trials"] += [
                make_trial([x, 1], (64, 64), 5000, mode="padded") for x in range(1, 40)
            ]

        archive = write_archive(self.folder / f"{name}.json", *runs)
        if self.run("merge", archive, chance=chance) is not None:
            self.committed.append(name)

    def read_all(self, chance=None):
        committed = set(self.committed)
        output = self.run("report", "--format", "json", chance=chance)
        if output is not None:
            counts = Counter(run["name"] for run in json.loads(output))
            assert committed <= counts.keys(), "a committed merge is lost"
            assert set(counts.values()) == {RUNS_PER_MERGE}, "half a merge is visible"

    def read_one(self, name, chance=None):
        output = self.run("query", name, "--size", "64x64", "--device", "Card A", chance=chance)
        assert output in (None, "4x16\n"), output

    def act(self, number):
        chance = random.Random(number)
        if number % (WRITERS + READERS) < WRITERS:
            self.write(f"kernel{number}", chance)
        elif number % 2:
            self.read_all(chance)
        else:
            self.read_one(chance.choice(self.committed), chance)

    def blow(self):
        crowd = WRITERS + READERS
        self.write("first")

        with ThreadPoolExecutor(crowd) as pool:
            for wave, full in enumerate([False, True, False, True]):
                self.set_full(full)
                first = wave * WAVE_COMMANDS
                list(pool.map(self.act, range(first, first + WAVE_COMMANDS)))

        self.set_full(False)
        self.read_all()
        self.write("last")
        with contextlib.closing(sqlite3.connect(self.db)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        for name in self.committed:
            self.read_one(name)


if __name__ == "__main__":
    storm = Storm(*sys.argv[1:])
    storm.blow()
    print(json.dumps(Counter(storm.endings)))
