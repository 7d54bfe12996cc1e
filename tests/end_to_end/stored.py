"""Reads results files with plain h5py, and starts and watches jobs."""

import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import command, run, write_images

DONE, FAILED = 1, 2

needs_system = pytest.mark.skipif(
    "ABSTRATA_TEST_SYSTEM" not in os.environ, reason="ABSTRATA_TEST_SYSTEM is not set"
)


def toy(*words, ranks=None, **options):
    """Runs study.toml with the program that also knows the [toy] tasks."""
    return run(command("abstrata-toy", "run", "study.toml", *words, ranks=ranks), **options)


def write_toy_study(seeds, **settings):
    lines = [f"seeds = {seeds}", "[toy]", *(f"{key} = {value}" for key, value in settings.items())]
    Path("study.toml").write_text("\n".join(lines))


def start(program, *words, ranks=None):
    return subprocess.Popen(
        command(program, "run", "study.toml", *words, ranks=ranks),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def children(process):
    """The ids of the processes that `process` started: under mpirun, the ranks in order."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return sorted(int(child) for listed in lists for child in listed.read_text().split())


def has_checkpoint(path="study.h5"):
    return any(Path(f"{path}.checkpoints").glob("*.checkpoint"))


def records(path="study.h5"):
    """Each task's record, by group."""
    with h5py.File(path, locking=False) as file:
        return dict(zip(file["tasks/group"].asstr()[:], file["tasks/records"][:], strict=True))


def scalar(group, quantity, path="study.h5"):
    with h5py.File(path, locking=False) as file:
        rows = file[group]["scalars"][:]
    (value,) = rows["value"][rows["quantity"] == quantity.encode()]
    return value


def finished(path="study.h5"):
    """The bytes of each dataset of each finished task, less the scalars that describe the run."""
    content = {}
    with h5py.File(path, locking=False) as file:
        tasks = file["tasks"]
        for group, arrays, state in zip(
            tasks["group"].asstr()[:],
            tasks["arrays"].asstr()[:],
            tasks["records"]["state"],
            strict=True,
        ):
            if state == DONE:
                rows = file[group]["scalars"][:]
                kept = [name != b"" and not name.startswith(b"run.") for name in rows["quantity"]]
                content[group] = {name: file[group][name][:].tobytes() for name in arrays.split()}
                content[group]["scalars"] = rows[np.array(kept, dtype=bool)].tobytes()
    return content


def write_network_study(seeds=2, epochs=3, layers=(12, 6), rows=300, more=""):
    """A study that trains on small synthetic images."""
    write_images("images.idx", rows=rows)
    Path("study.toml").write_text(
        f'seeds = {seeds}\n[data.a]\nsource = "images.idx"\n'
        f"[network]\nlayers = {list(layers)}\n"
        f'[training]\nmethod = "cd"\nepochs = {epochs}\n{more}'
    )
