"""kill -9 at random moments. ABSTRATA_KILLS sets how many: 200 make the full trial."""

import contextlib
import fcntl
import os
import random
import shutil
import signal
import time
from collections import Counter
from pathlib import Path

from stored import children, finished, start, toy, wait_until, write_network_study

MOST_SEEDS = 8
VICTIMS = ["all ranks", "a worker", "rank 0", "mpirun"]
SIGNS = {
    "laying out or growing": lambda: Path("study.h5.abstrata-partial").exists(),
    "checkpointing": lambda: any(Path("study.h5.checkpoints").glob("*.abstrata-partial")),
    "working": lambda: Path("study.h5.lock").exists() and not any(Path().glob("*-partial")),
}


def finished_so_far():
    return finished() if Path("study.h5").exists() else {}


def no_rank_is_alive():
    with contextlib.suppress(FileNotFoundError), open("study.h5.lock", "r+") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def kill_once(chance, seeds, victim, moment):
    """Returns what was finished just before the kill, or None if the job ended first."""
    # What an earlier kill left would be taken for this job's signs.
    for stale in [*Path().glob("**/*.abstrata-partial"), *Path().glob("*.lock")]:
        stale.unlink()
    job = start("abstrata-toy", f"--set=seeds={seeds}", "--checkpoint-every=0.01", ranks=3)
    while job.poll() is None and not SIGNS[moment]():
        time.sleep(0.0005)
    seen = {}
    if moment == "working":
        time.sleep(chance.uniform(0, 0.1))
        seen = finished_so_far()
    elif moment != "checkpointing":
        time.sleep(chance.uniform(0, 0.02))
    ranks = children(job)
    if len(ranks) < 3 or no_rank_is_alive():
        job.wait()
        return None
    chosen = {"all ranks": ranks, "a worker": ranks[-1:], "rank 0": ranks[:1], "mpirun": [job.pid]}
    for process in chosen[victim]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    job.wait()
    wait_until(no_rank_is_alive)
    return seen


def test_no_finished_task_is_lost_or_wrong_after_a_kill():
    toys = "[toy]\nlinks = 4\nsteps = 8\nstep_seconds = 0.004\nwords = 30000\n"
    write_network_study(seeds=MOST_SEEDS, epochs=60, more=toys)
    toy("-o", "undisturbed.h5")
    expected = finished("undisturbed.h5")

    chance = random.Random(1)
    wanted = int(os.environ.get("ABSTRATA_KILLS", 4))
    kills = Counter()
    while kills.total() < wanted:
        kept = {}
        for seeds in range(2, MOST_SEEDS + 1, 2):
            victim, moment = VICTIMS[kills.total() % 4], list(SIGNS)[kills.total() % 3]
            seen = kill_once(chance, seeds, victim, moment)
            kills[victim, moment] += seen is not None
            now = finished_so_far()
            assert now.keys() >= kept.keys() | (seen or {}).keys(), (victim, moment)
            assert all(now[group] == expected[group] for group in now), (victim, moment)
            kept = now
        toy(ranks=chance.choice([None, 2]))
        assert finished() == expected
        os.remove("study.h5")
        shutil.rmtree("study.h5.checkpoints", ignore_errors=True)
    print(kills)
