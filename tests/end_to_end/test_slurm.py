"""The scripts in jobs/, through a real SLURM."""

import contextlib
import os
import re
import shlex
import signal
from pathlib import Path

import pytest
from programs import BIN, ROOT, command, run, summary
from slurm import private_slurm, queue_is_empty
from stored import (
    finished,
    has_checkpoint,
    needs_system,
    toy,
    wait_until,
    write_network_study,
    write_toy_study,
)

pytestmark = needs_system
MPIRUN = 'launch() { exec mpirun --oversubscribe "$@"; }'


@pytest.fixture(autouse=True)
def slurm(own_folder):
    with private_slurm():
        yield


def submit(*words, site="", env=None):
    """Submits study.toml with the shipped site settings and these changes. Returns the job's id."""
    Path("bin").mkdir()
    Path("bin/abstrata").symlink_to(BIN / "abstrata-toy")
    Path("site.sh").write_text(
        f'source "{ROOT}/jobs/site.sh"\n'
        "run_options=(--ntasks=2 --time=10)\n"
        f'load_environment() {{ PATH="$PWD/bin:{BIN}:$PATH"; }}\n{site}\n'
    )
    words = [ROOT / "jobs/submit.sh", "study.toml", "study.h5", "--checkpoint-every=0.05", *words]
    told = run(words, env={"ABSTRATA_SITE": "site.sh", **(env or {})}).stdout
    return re.search(r"Job (\d+)", told)[1]


def outcome(job):
    """The job's final state and how often it was requeued."""
    wait_until(queue_is_empty, seconds=200)
    text = run(["scontrol", "show", "job", job]).stdout
    return re.search(r"JobState=(\w+)", text)[1], int(re.search(r"Restarts=(\d+)", text)[1])


def process_of_rank(rank):
    """Among the processes of this test's own cluster."""
    wanted = {f"PMIX_RANK={rank}".encode(), f"SLURM_CONF={os.environ['SLURM_CONF']}".encode()}
    for listed in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if wanted <= set(listed.read_bytes().split(b"\0")):
                return int(listed.parent.name)
    raise LookupError(rank)


def test_a_requeue_in_mid_training_ends_with_the_same_bits_and_a_summary():
    write_network_study(seeds=2, layers=(64,), rows=2000, epochs=1000)
    toy("-o", "undisturbed.h5")
    job = submit()
    wait_until(has_checkpoint)
    run(["scancel", "--batch", "--signal=USR1", job])
    assert outcome(job) == ("COMPLETED", 1)
    assert "Stopped with" in Path(f"slurm-{job}.out").read_text()
    assert finished() == finished("undisturbed.h5")
    assert "hfm.kl" in Path("study-summary.csv").read_text()
    assert Path("study-report/report.html").exists()


def test_the_job_stops_before_its_time_limit_and_requeues_until_done():
    write_toy_study(seeds=2, steps=70, step_seconds=0.1)
    job = submit(site=f"stop_margin=594\n{MPIRUN}\nexport SQUEUE_PARTITION=high")
    assert "2 of 2 tasks done" in summary("study.h5", "--watch").stdout
    state, requeues = outcome(job)
    assert state == "COMPLETED"
    assert requeues >= 1
    assert len(finished()) == 2


def test_a_pre_empted_job_comes_back():
    write_toy_study(seeds=2, steps=40, step_seconds=0.1)
    job = submit()
    wait_until(has_checkpoint)
    run(["sbatch", "--partition=high", "--ntasks=2", "--wrap=true"])
    assert outcome(job) == ("COMPLETED", 1)
    assert len(finished()) == 2


def test_a_failure_is_not_requeued_and_reaches_the_summary():
    write_toy_study(seeds=2)
    Path("trap-1-1").touch()
    assert outcome(submit(env={"SBATCH_EXPORT": "NONE"})) == ("FAILED", 0)
    assert not Path("study.h5.queued").exists()
    assert "caught in trap-1-1" in Path("study-summary.txt").read_text()


def test_a_cancelled_job_stays_cancelled():
    write_toy_study(seeds=2, steps=1000, step_seconds=0.1)
    job = submit()
    wait_until(has_checkpoint)
    run(["scancel", job])
    assert outcome(job) == ("CANCELLED", 0)


def test_a_frozen_rank_is_named_and_the_job_comes_back():
    write_toy_study(seeds=2, steps=30, step_seconds=0.1)
    job = submit(site="export ABSTRATA_PATIENCE=2")
    wait_until(has_checkpoint)
    os.kill(process_of_rank(1), signal.SIGSTOP)
    run(["scancel", "--batch", "--signal=USR1", job])
    assert outcome(job) == ("COMPLETED", 1)
    assert "error: rank 1 on" in Path(f"slurm-{job}.out").read_text()


def test_commands_work_in_a_shell_from_srun_and_copies_without_pmix_are_refused():
    write_toy_study(seeds=1)
    words = command("abstrata-toy", "run", "study.toml")
    assert "--mpi=pmix" in run(["srun", "-n2", *words], code=2).stderr
    for mpi in ("none", "pmix"):
        typed = "[[ -t 0 ]] || exit 0; "  # Only the first task has a terminal to type at.
        typed += f"{shlex.join(words)} && {shlex.join(words)} -o {mpi}.h5; exit"
        shell = ["srun", "-n2", f"--mpi={mpi}", "--pty", "bash", "-c", typed]
        run(["script", "--return", "--command", shlex.join(shell), "/dev/null"])
        assert len(finished(f"{mpi}.h5")) == 1
