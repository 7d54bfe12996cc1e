"""Measures the scheduler and the results file: scaling, tiny tasks, idle ranks, stopping, and how
well --dry-run foretells a run.

Usage: python3 tests/bench/scheduling.py [CASE...], after tests/run.sh has built abstrata-toy.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import BIN, layer_like_states

FASHION = '[data.fashion]\nsource = "fashion-mnist"\n'


def start(study: str, ranks: int, *options: str) -> subprocess.Popen[str]:
    Path("study.toml").write_text(study)
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(ranks)]
    words = [str(BIN / "abstrata-toy"), "run", "study.toml", "--threads=1", *options]
    return subprocess.Popen(
        [*launcher, *words] if ranks > 0 else words,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )


def finish(job: subprocess.Popen[str]) -> tuple[float, float]:
    """The seconds until the job ends, and the peak MB of its largest process."""
    begin = time.perf_counter()
    _, status, usage = os.wait4(job.pid, 0)
    if status != 0:
        sys.exit(f"{job.args!r} failed")
    return time.perf_counter() - begin, usage.ru_maxrss * 1024 / 1e6


def run_anew(study: str, ranks: int) -> tuple[float, float]:
    Path("study.h5").unlink(missing_ok=True)
    return finish(start(study, ranks))


def ranks_of(job: subprocess.Popen[str]) -> list[int]:
    lists = Path(f"/proc/{job.pid}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]


def cpu_seconds(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def scaling() -> None:
    study = f"seeds = 4\n{FASHION}[training]\nmethod = 'cd'\nepochs = 10\n"
    (one, _), (two, megabytes) = run_anew(study, 1), run_anew(study, 2)
    print(f"four seeds: {one:.1f} s on 1 rank, {two:.1f} s on 2: {one / two:.2f}x")
    print(f"peak memory of a rank: {megabytes:.0f} MB")


def tiny() -> None:
    seconds, _ = run_anew("seeds = 1000\n[toy]\nlinks = 10\n", 16)
    print(f"10,000 tiny tasks on 16 ranks: {seconds / 10:.2f} ms of wall time a task")


def size() -> None:
    for tasks in (4000, 40000):
        study = f"seeds = {tasks // 10}\n[toy]\nlinks = 10\n"
        seconds, megabytes = run_anew(study, 2)
        again, _ = finish(start(study, 2))
        growing, _ = finish(start(study, 2, f"--set=seeds={tasks // 10 + 1}"))
        summary = [str(BIN / "abstrata-summary"), "study.h5"]
        summing, _ = finish(subprocess.Popen(summary, stdout=subprocess.DEVNULL, text=True))
        print(
            f"{tasks} tiny tasks on 2 ranks: {seconds:.1f} s and {megabytes:.0f} MB;"
            f" run again {again:.1f} s; one seed more {growing:.1f} s; summary {summing:.2f} s"
        )


def idle() -> None:
    job = start("[toy]\nsteps = 8\nstep_seconds = 1\n", 2)
    time.sleep(2)
    before = [cpu_seconds(rank) for rank in ranks_of(job)]
    time.sleep(5)
    used = [
        cpu_seconds(rank) - earlier for rank, earlier in zip(ranks_of(job), before, strict=True)
    ]
    finish(job)
    print("share of a core that waiting ranks use:", ", ".join(f"{s / 5:.1%}" for s in used))


def stopping() -> None:
    analyses = '[analysis]\nrun = ["hfm", "ising", "spectrum", "likelihood"]\n'
    study = f"{FASHION}[network]\nlayers = [500, 60, 25]\n"
    study += f"[training]\nmethod = 'cd'\nepochs = 2\n{analyses}"
    delays = []
    for attempt in range(15):
        # Each attempt stops another kind of task, where the study allows it.
        kind = ["ising", "spectrum", "likelihood"][attempt % 3]
        job = start(study, 0, f"--set=analysis.run={kind}", "-o", f"{kind}.h5")
        time.sleep(1.6 + 0.2 * attempt)
        begin = time.perf_counter()
        job.send_signal(signal.SIGTERM)
        if job.wait() == 75:
            delays.append(time.perf_counter() - begin)
    print(f"from SIGTERM to exit, worst of {len(delays)}: {max(delays):.2f} s")


def shared_megabytes(job: subprocess.Popen[str]) -> float:
    """Of all ranks now, with each page that they share counted once."""
    total = 0
    for rank in ranks_of(job):
        found = re.findall(r"Pss: +(\d+)", Path(f"/proc/{rank}/smaps_rollup").read_text())
        total += int(found[0]) if found else 0
    return total * 1024 / 1e6


def large_input() -> None:
    np.save("bits.npy", np.tile(layer_like_states(60_000, 784), (10, 1)))
    for ranks in (4, 64):
        for name, source in ("nothing", "small.txt"), ("600,000 x 784 bits", "bits.npy"):
            Path("small.txt").write_text("0 1\n1 1\n1 0\n")
            Path("study.h5").unlink(missing_ok=True)
            job = start(f"data.x.source = '{source}'\nnetwork.layers = []", ranks)
            begin, peak, ready = time.perf_counter(), 0.0, 0.0
            while job.poll() is None:
                with contextlib.suppress(OSError):  # It may just have ended.
                    peak = max(peak, shared_megabytes(job))
                if not Path("study.h5").exists():
                    ready = time.perf_counter() - begin
                time.sleep(0.002 * ranks)
            print(
                f"hfm of {name} on {ranks} ranks: ready after {ready:.1f} s, {peak:.0f} MB in all"
            )


def forecast() -> None:
    analyses = '[analysis]\nrun = ["hfm", "ising", "spectrum", "likelihood"]\n'
    for name, study in {
        "training": f"{FASHION}[training]\nmethod = 'cd'\nepochs = 20\n",
        "all analyses": f"{FASHION}[network]\nlayers = [100, 40, 20]\n"
        f"[training]\nmethod = 'cd'\nepochs = 20\n{analyses}",
    }.items():
        Path("study.h5").unlink(missing_ok=True)
        plan, _ = start(study, 0, "--dry-run").communicate()
        hours = re.findall(r"\d[\d.e-]*", re.findall(r"Core-hours:.*", plan)[0])
        foretold = " to ".join(f"{3600 * float(number):.0f}" for number in hours)
        seconds, _ = run_anew(study, 0)
        print(f"{name}: {foretold} s foretold, {seconds:.0f} s taken")


CASES: list[Callable[[], None]] = [scaling, tiny, size, idle, stopping, large_input, forecast]


def main() -> None:
    by_name = {case.__name__: case for case in CASES}
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            by_name[name]()


if __name__ == "__main__":
    main()
