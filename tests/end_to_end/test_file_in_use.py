"""What users and odd file systems do to a results file, while a job runs and between jobs."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import BIN, command, run, summary
from stored import finished, has_checkpoint, scalar, toy, wait_until, write_toy_study

SLOWLY = ["--set=toy.step_seconds=0.1", "--checkpoint-every=0"]


def mounted(kind):
    # The address sanitizer would insist on being loaded first.
    unordered = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {
        "LD_PRELOAD": str(BIN / "libodd_mount.so"),
        "ODD_MOUNT": kind,
        "ASAN_OPTIONS": unordered,
    }


@contextmanager
def running(*words, ranks=None, env=None):
    """A job with one finished task, in the middle of a second that would take minutes."""
    write_toy_study(seeds=1, steps=3000)
    toy("--threads=1", *words)
    write_toy_study(seeds=2, steps=3000)
    job = subprocess.Popen(
        command("abstrata-toy", "run", "study.toml", *SLOWLY, *words, ranks=ranks),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **(env or {})},
    )
    try:
        wait_until(has_checkpoint)
        yield job
    finally:
        job.send_signal(signal.SIGUSR1)
        job.wait(timeout=60)


def assert_resumes():
    assert " 1 to do" in toy().stderr
    assert scalar("/toy/2/1", "run.first_step") > 0


def test_a_writer_is_locked_out_while_readers_work():
    with running():
        with pytest.raises(OSError, match="lock"):
            h5py.File("study.h5", "r+")
        with h5py.File("study.h5") as file:
            assert len(file["toy/1/1/words"]) == 8
    with h5py.File("study.h5", "r+"):
        assert "open for writing" in toy(code=2).stderr
    with h5py.File("study.h5"):
        assert_resumes()


def test_a_writer_that_ignores_locks_harms_nothing():
    with running(ranks=2), h5py.File("study.h5", "r+", locking=False) as file:
        file.attrs["note"] = "mine"
        file["notes/x"] = np.arange(5000)
    assert_resumes()
    with h5py.File("study.h5") as file:
        assert file.attrs["note"] == "mine"
        assert np.array_equal(file["notes/x"], np.arange(5000))


@pytest.mark.parametrize(
    ("slip", "ranks"), [(os.remove, 2), (lambda path: os.rename(path, "moved.h5"), None)]
)
def test_a_file_that_leaves_its_path_stops_the_job_and_is_put_back(slip, ranks):
    with running(ranks=ranks) as job:
        slip("study.h5")
        assert "has been put back" in job.communicate(timeout=60)[1]
    assert job.returncode == 75
    assert_resumes()


def test_a_file_that_takes_the_path_is_spared_and_so_are_the_results():
    with running() as job:
        Path("other").write_text("the user's")
        os.rename("other", "study.h5")
        assert "study.h5.rescued-1" in job.communicate(timeout=60)[1]
    assert job.returncode == 1
    assert Path("study.h5").read_text() == "the user's"
    assert len(finished("study.h5.rescued-1")) == 1


def test_a_file_that_is_written_over_is_no_success():
    with running() as job:
        Path("study.h5").write_text("oops")
        assert "another program wrote over" in job.communicate(timeout=60)[1]
    assert job.returncode == 1


def test_a_hard_link_lets_no_second_job_in_and_is_not_written_through():
    with running():
        os.link("study.h5", "link.h5")
        assert "another job is writing" in toy("-o", "link.h5", code=2).stderr
    toy(SLOWLY[0], "--time-limit=0", code=75)
    assert not Path("study.h5").samefile("link.h5")


@pytest.mark.parametrize("as_release_0_2_did", [False, True])
def test_checkpoints_are_found_through_a_symbolic_link(as_release_0_2_did):
    os.symlink("study.h5", "link.h5")
    with running("-o", "link.h5"):
        pass
    if as_release_0_2_did:
        os.rename("study.h5.checkpoints", "link.h5.checkpoints")
    toy("-o", "link.h5")
    assert scalar("/toy/2/1", "run.first_step") > 0
    assert sorted(os.listdir()) == ["link.h5", "study.h5", "study.toml"]


def test_a_trial_leaves_the_checkpoints_of_a_long_run():
    with running():
        pass
    assert "unfinished work of other settings" in toy("--set=toy.steps=1", "--discard").stderr
    toy("--discard")
    assert scalar("/toy/2/1", "run.first_step") > 0
    assert not Path("study.h5.checkpoints").exists()


def test_a_second_job_is_refused_where_locks_hold_on_one_node_only():
    local = mounted("local-locks")
    with running(env=local):
        assert "another job is writing" in toy("--set=seeds=3", env=local, code=2).stderr
    assert_resumes()


def test_the_lock_of_a_job_that_died_on_another_node_is_waited_out():
    write_toy_study(seeds=1)
    Path("study.h5.lock").write_text("1 another-node 7\n")
    started = time.monotonic()
    toy()
    assert time.monotonic() - started > 10
    assert sorted(os.listdir()) == ["study.h5", "study.toml"]


def test_a_file_system_without_locks_is_refused_with_the_remedy():
    write_toy_study(seeds=1)
    assert "POSIX locks" in toy(code=2, env=mounted("no-locks")).stderr
    assert not Path("study.h5").exists()


def test_space_is_reserved_without_native_fallocate():
    write_toy_study(seeds=1, words=200_000)
    toy("--time-limit=0", "--set=toy.step_seconds=9", code=75, env=mounted("no-fallocate"))
    status = os.stat("study.h5")
    assert status.st_blocks * 512 >= status.st_size > 1_600_000


def test_a_failing_disk_is_not_called_full():
    write_toy_study(seeds=1)
    message = toy(code=2, env=mounted("failing-writes")).stderr
    assert "Input/output error" in message
    assert "space" not in message
    assert os.listdir() == ["study.toml"]


def test_a_limit_on_file_size_is_named_before_any_work():
    write_toy_study(seeds=1, words=4_000_000)
    limited = ["prlimit", "--fsize=20000000", *command("abstrata-toy", "run", "study.toml")]
    assert "ulimit -f" in run(limited, code=2).stderr
    assert os.listdir() == ["study.toml"]
    toy("--time-limit=0", "--set=toy.step_seconds=9", code=75)
    assert "ulimit -f" in run([*limited, "--set=toy.step_seconds=9"], code=2).stderr


def test_growing_keeps_what_the_user_added():
    write_toy_study(seeds=1)
    toy()
    annotated = ["/", "/study", "/tasks/digest", "/toy/1", "/toy/1/1/words"]
    with h5py.File("study.h5", "r+") as file:
        for name in annotated:
            file[name].attrs.update({"größe": f"of {name}", "numbers": [1.5, 2], "none": []})
        file.create_dataset("notes/deep/x", data=np.arange(99), compression="gzip")
        file["notes/deep"].attrs["who"] = ["a", "bc"]
        file["toy/1/1/mine"] = file["study/mine"] = file["toy/2/mine"] = [7]
        file["best"] = h5py.SoftLink("/toy/1/1")
        file["outside"] = h5py.ExternalLink("absent.h5", "/x")
    toy("--set=seeds=2")
    summary("study.h5", "--verify")
    assert sorted(os.listdir()) == ["study.h5", "study.toml"]
    with h5py.File("study.h5") as file:
        for name in annotated:
            attributes = file[name].attrs
            assert attributes["größe"] == f"of {name}"
            assert (list(attributes["numbers"]), list(attributes["none"])) == ([1.5, 2], [])
        assert list(file["notes/deep/x"]) == list(range(99))
        assert list(file["notes/deep"].attrs["who"]) == ["a", "bc"]
        assert all(file[f"{group}/mine"][0] == 7 for group in ("toy/1/1", "study", "toy/2"))
        assert file["best"] == file["toy/1/1"]
        assert file.get("outside", getlink=True).filename == "absent.h5"


@pytest.mark.parametrize("name", ["/toy/2/1/words", "/notes/pointer"])
def test_an_addition_that_cannot_be_carried_over_stays_in_the_old_file(name):
    write_toy_study(seeds=1)
    toy()
    with h5py.File("study.h5", "r+") as file:
        file[name] = [1]
        if "pointer" in name:
            file[name].attrs["to"] = file["toy"].ref
    shutil.copy("study.h5", "before.h5")
    assert name in toy("--set=seeds=2").stderr
    assert len(finished()) == 2
    assert Path("study.h5.old-1").read_bytes() == Path("before.h5").read_bytes()
