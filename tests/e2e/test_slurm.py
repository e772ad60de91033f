"""scripts/slurm.sh, on a real Slurm of one node."""

import os
import subprocess

import pytest
from cluster import running_cluster

QUICK = ["--", "--effort", "quick", "--max-evaluations", "2"]


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture
def submit(root, wgtune):
    def run(env, *args):
        own = {key: value for key, value in wgtune.env.items() if key.startswith("WGTUNE")}
        return subprocess.run(
            [root / "scripts/slurm.sh", *args],
            cwd=wgtune.folder,
            env={**env, **own, "WGTUNE": str(wgtune.path)},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )

    return run


@pytest.mark.heavy
def test_every_profile_size_and_node_type_is_tuned_and_merged(cluster, submit, wgtune):
    folder = wgtune.folder / "50% of 'the' jobs"
    done = submit(
        cluster.env,
        *["--node-type", "small", "--node-type=large", "--size", "32x32", "--size", "48x16"],
        *["--folder", folder, "--db", "all.db", "--shared", "--wait", "transpose", *QUICK],
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert "4 of 4 tasks succeeded" in done.stdout
    assert len(list(folder.glob("*.db"))) == 4
    for size in ("32x32", "48x16"):
        assert (
            wgtune.json("query", "transpose", "--size", size, "--db", "all.db")["match"] == "exact"
        )


@pytest.mark.heavy
def test_the_merge_names_failed_and_cancelled_tasks_and_keeps_the_rest(cluster, submit, wgtune):
    profiles = ["transpose", "$(touch missing).json", "convolution"]
    options = ["--size", "32x32", "--folder", "jobs", "--task-sbatch", "--hold"]
    done = submit(cluster.env, *options, *profiles, *QUICK)
    assert done.returncode == 0, done.stderr

    array = cluster.run("squeue", "--noheader", "--name=wgtune", "--format=%F")
    cluster.run("scancel", f"{array}_2")
    cluster.run("scontrol", "release", array)
    cluster.wait_until_idle()

    summary = (wgtune.folder / "jobs/summary.log").read_text()
    assert "FAILED 0-1: $(touch missing).json at 32x32 on any node: exit status 2" in summary
    assert "FAILED 0-2: convolution at 32x32 on any node: cancelled" in summary
    assert "1 of 3 tasks succeeded" in summary
    assert "JobState=FAILED" in cluster.run("scontrol", "show", "job", done.stdout.strip())
    assert wgtune.json("query", "transpose", "--size", "32x32")["match"] == "exact"
    assert not (wgtune.folder / "missing").exists()


@pytest.mark.heavy
def test_a_refused_node_type_takes_the_whole_submission_back(cluster, submit):
    types = ["--node-type", "small", "--node-type", "huge"]
    done = submit(cluster.env, *types, "--task-sbatch", "--hold", "transpose")

    assert done.returncode == 1
    assert "refused the tasks for huge" in done.stderr
    cluster.wait_until_idle()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "at least one profile"),
        (["transpose", "--size"], "--size needs a value"),
        (["--effort", "quick", "transpose"], "go after --"),
    ],
)
def test_bad_arguments_submit_nothing(submit, wgtune, args, message):
    done = submit({**os.environ, "SLURM_CONF": os.devnull}, *args)

    assert done.returncode == 2
    assert message in done.stderr
    assert not list(wgtune.folder.iterdir())
