"""Starting and ending under the launchers, limits and accidents of a cluster."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from programs import abstrata, command, run, summary
from stored import children, finished, has_checkpoint, toy, wait_until, write_toy_study

TOY = command("abstrata-toy", "run", "study.toml")


def logged(words, **env):
    with open("log", "w") as log:
        return subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env={**os.environ, **env}
        )


def under_ulimit(limit, *words, code):
    return run(["bash", "-c", f'ulimit {limit}; exec "$@"', "-", *TOY, *words], code=code).stderr


@pytest.mark.parametrize("ranks", [None, 2])
def test_an_open_mpi_without_romio_gives_the_same_bits_and_leaves_no_file(ranks):
    write_toy_study(seeds=3, links=2)
    toy("-o", "usual.h5")
    toy(ranks=ranks, env={"OMPI_MCA_io": "ompio"})
    assert finished() == finished("usual.h5")
    assert sorted(os.listdir()) == ["study.h5", "study.toml", "usual.h5"]


def test_a_command_in_a_step_of_slurm_runs_alone():
    write_toy_study(seeds=1)
    toy(env={"SLURM_JOBID": "1", "SLURM_STEP_ID": "0", "SLURM_NODELIST": "localhost"})
    assert len(finished()) == 1


@pytest.mark.parametrize("env", [{"PMI_RANK": "1"}, {"PMI_RANK": "0", "PMI_SIZE": "2"}])
@pytest.mark.parametrize("words", [["run", "study.toml"], ["run", "study.toml", "--dry-run"]])
def test_a_launcher_that_mpi_does_not_understand_is_refused(env, words):
    assert "does not understand the launcher" in abstrata(*words, env=env, code=2).stderr


def test_a_rank_restarts_only_to_get_several_threads():
    write_toy_study(seeds=1, steps=2000, step_seconds=0.05)

    def restarted(*words):
        job = logged(["mpirun", "-n", "1", *TOY, *words])
        try:
            wait_until(lambda: "to do" in Path("log").read_text())
            return b"ABSTRATA_RESTARTED" in Path(f"/proc/{children(job)[0]}/environ").read_bytes()
        finally:
            job.send_signal(signal.SIGUSR1)
            job.wait()

    assert restarted() == (len(os.sched_getaffinity(0)) > 1)
    assert not restarted("--threads", "1")


def test_memory_is_checked_against_ulimit_and_for_all_ranks_on_the_node():
    write_toy_study(seeds=2)
    assert "ulimit allows 4.1 GB" in under_ulimit("-v 4000000", "--set=toy.bytes=5e9", code=2)
    refusal = toy("--set=toy.bytes=1e18", code=2).stderr
    amount, unit = re.search(r"(?:has|may use) ([\d.]+) ([GT])B", refusal).groups()
    over_half = f"--set=toy.bytes={0.6 * float(amount) * {'G': 1e9, 'T': 1e12}[unit]}"
    assert "for the 2 ranks on this node" in toy(over_half, ranks=2, code=2).stderr
    assert os.listdir() == ["study.toml"]
    toy(over_half, "--set=seeds=1", ranks=2)
    toy(over_half)


def test_a_sweep_too_large_for_memory_is_refused():
    Path("study.toml").write_text("sweep.a = { s = 1, r = 1e-6, columns = 20000 }")
    assert "of memory" in toy(code=2).stderr


def test_a_dry_run_on_a_small_login_node_says_what_a_large_task_needs():
    write_toy_study(seeds=1, bytes=1e15)
    assert re.search(r"Memory: +up to 1(\.0)? PB", toy("--dry-run").stdout)


@pytest.mark.parametrize(("frozen", "stop"), [(1, "time limit"), (0, "signal")])
def test_a_frozen_rank_is_named_and_the_job_ends_ready_to_resume(frozen, stop):
    write_toy_study(seeds=2, steps=2000)
    words = ["run", "study.toml", "--set=toy.step_seconds=0.05", "--checkpoint-every=0"]
    words += [] if stop == "signal" else ["--time-limit=6"]
    job = logged(command("abstrata-toy", *words, ranks=2), ABSTRATA_PATIENCE="1")
    try:
        wait_until(has_checkpoint)
        os.kill(children(job)[frozen], signal.SIGSTOP)
        wait_until(lambda: f"warning: rank {frozen} on" in Path("log").read_text())
        if stop == "signal":
            job.send_signal(signal.SIGUSR1)
        assert job.wait(timeout=60) == 75
    finally:
        job.terminate()
    assert f"error: rank {frozen} on" in Path("log").read_text()
    assert "2 to do" in toy().stderr


def test_a_hang_up_saves_and_stops_unless_under_nohup():
    write_toy_study(seeds=1, steps=30, step_seconds=0.05)
    for words, code in ((TOY, 75), (["nohup", *TOY], 0)):
        job = logged(words)
        wait_until(lambda: "to do" in Path("log").read_text())
        job.send_signal(signal.SIGHUP)
        assert job.wait() == code


def test_a_job_outlives_the_reader_of_its_log():
    write_toy_study(seeds=3)
    Path("trap-1-1").touch()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        assert subprocess.run(TOY, stderr=pipe, check=False).returncode == 1
        assert len(finished()) == 2
        Path("trap-1-1").unlink()
        assert subprocess.run(TOY, stderr=pipe, check=False).returncode == 0


def test_a_file_size_limit_gets_a_message_and_leaves_nothing():
    write_toy_study(seeds=1, words=4_000_000)
    assert re.search("error: .*(too large|ulimit)", under_ulimit("-f 10000", code=2))
    assert os.listdir() == ["study.toml"]


def test_watching_waits_for_a_queued_job():
    write_toy_study(seeds=1)
    Path("study.h5.queued").touch()
    watcher = logged(command("abstrata-summary", "study.h5", "--watch"))
    try:
        wait_until(lambda: "queued" in Path("log").read_text())
        toy()
        Path("study.h5.queued").unlink()
        assert watcher.wait(timeout=60) == 0
    finally:
        watcher.terminate()
    assert summary("study.h5").stdout in Path("log").read_text()
