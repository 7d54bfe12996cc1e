"""Compares the autoregressive model with a tuned MADE in PyTorch, on the same rows and one core.

    autoregressive.py density FOLDER NAME...     NAME.{train,valid,test}.data.gz
    autoregressive.py layers RESULTS GROUP L...  layers of the network in that group

MADE tries each setting of a grid, and the best on validation rows is scored. On layers the grid is
tried on the first one listed, and its winner serves the others.
"""

import csv
import io
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
import torch
from harness import BIN, measure
from numpy.typing import NDArray

Bits = NDArray[np.uint8]


class Setting(NamedTuple):
    hidden: int
    rate: float
    decay: float
    epochs: int


class Trial(NamedTuple):
    validation: float
    test: float
    seconds: float
    setting: Setting


SMALL_GRID = [
    Setting(512, rate, decay, 40) for rate in (0.003, 0.01, 0.03) for decay in (0.03, 0.3, 1.5, 5)
]
LAYER_GRID = [Setting(512, rate, decay, 16) for rate in (0.004, 0.012) for decay in (0.02, 0.1)]


class Made:
    """One hidden layer and direct connections (Germain et al. 2015), on centred inputs."""

    def __init__(self, rows: torch.Tensor, hidden: int) -> None:
        units = rows.shape[1]
        place = torch.arange(units)
        degree = torch.arange(hidden) * (units - 1) // hidden
        masks = (place[:, None] <= degree, degree[:, None] < place, place[:, None] < place)
        self.masks = [mask.float() for mask in masks]
        self.means = (rows.sum(0) + 0.5) / (len(rows) + 1)
        first = torch.randn(units, hidden) / units**0.5
        self.weights = [first, torch.zeros(hidden, units), torch.zeros(units, units)]
        self.biases = [torch.zeros(hidden), torch.logit(self.means)]
        for values in self.weights + self.biases:
            values.requires_grad_()

    def nats(self, rows: torch.Tensor) -> torch.Tensor:
        first, second, direct = (w * m for w, m in zip(self.weights, self.masks, strict=True))
        inputs = rows - self.means
        hidden = torch.addmm(self.biases[0], inputs, first).relu_()
        odds = torch.addmm(torch.addmm(self.biases[1], hidden, second), inputs, direct)
        total = torch.nn.functional.binary_cross_entropy_with_logits(odds, rows, reduction="sum")
        return total / len(rows)

    def bits(self, rows: torch.Tensor) -> float:
        with torch.no_grad():
            return float(self.nats(rows) / np.log(2))


def try_made(train: Bits, test: Bits, setting: Setting) -> Trial:
    """AdamW at a falling rate. Its time leaves out the start of Python and PyTorch."""
    torch.manual_seed(1)
    rows = torch.from_numpy(train).float()[torch.randperm(len(train))]
    checked, fitted = rows.tensor_split([min(len(rows) // 10, 2000)])
    scored = torch.from_numpy(test).float()
    made = Made(fitted, setting.hidden)
    groups = [{"params": made.weights}, {"params": made.biases, "weight_decay": 0.0}]
    adam = torch.optim.AdamW(groups, setting.rate, weight_decay=setting.decay, fused=True)
    batch = 64 if len(rows) < 10_000 else 256
    steps = setting.epochs * -(-len(fitted) // batch)
    falling = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, steps)
    start = time.process_time()
    least, kept = np.inf, []
    for _ in range(setting.epochs):
        for part in fitted[torch.randperm(len(fitted))].split(batch):
            adam.zero_grad()
            torch.autograd.backward(made.nats(part))
            adam.step()
            falling.step()
        if (cost := made.bits(checked)) < least:
            least, kept = cost, [values.detach().clone() for values in made.weights + made.biases]
    made.weights, made.biases = kept[:3], kept[3:]
    return Trial(least, made.bits(scored), time.process_time() - start, setting)


def ours(train: Bits, test: Bits) -> tuple[float, float]:
    """The cross-entropy, and the CPU seconds of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "train.npy"), Path(folder, "test.npy")
        np.save(files[0], train)
        np.save(files[1], test)
        options = ["--ising-width", "0", "--threads", "1", "--csv"]
        usage = measure([BIN / "abstrata", "models", files[0], "--test", files[1], *options])
    values = {row["quantity"]: row["value"] for row in csv.DictReader(io.StringIO(usage.output))}
    return float(values["autoregressive.held_out"]), usage.cpu_seconds


def density_sets(folder: str, *names: str) -> Iterator[tuple[str, Bits, Bits]]:
    for name in names:
        train, valid, test = (
            np.loadtxt(Path(folder, f"{name}.{part}.data.gz"), np.uint8, delimiter=",")
            for part in ("train", "valid", "test")
        )
        yield name, np.concatenate([train, valid]), test


def layer_sets(results: str, group: str, *layers: str) -> Iterator[tuple[str, Bits, Bits]]:
    with h5py.File(results, locking=False) as file:
        for layer in layers:
            stored = file[f"{group}/layer_{layer}"]
            rows = np.unpackbits(stored["states"][:], axis=1, count=stored["weights"].shape[1])
            rows = np.random.default_rng(1).permutation(rows)
            yield f"layer {layer}", rows[len(rows) // 5 :], rows[: len(rows) // 5]


def main(mode: str, *words: str) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    grid = SMALL_GRID if mode == "density" else LAYER_GRID
    for name, train, test in (density_sets if mode == "density" else layer_sets)(*words):
        trials = [try_made(train, test, setting) for setting in grid]
        best = min(trials)
        bits, seconds = ours(train, test)
        print(
            f"{name}: abstrata {bits:.3f} bits in {seconds:.1f} s; MADE {best.test:.3f} bits in "
            f"{best.seconds:.1f} s, or {sum(trial.seconds for trial in trials):.1f} s with the "
            f"search, at {best.setting}",
            flush=True,
        )
        if mode == "layers":
            grid = [best.setting]


if __name__ == "__main__":
    main(*sys.argv[1:])
