"""Times every feature through the command that users call, as a whole process on one core.

Each has four sizes: small, usual, and ten times the usual in either of its two dimensions. The
ratios are to the usual size, so one well above 10 marks a slow corner. Needs h5py, SciPy, GNU time.
"""

import argparse
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import feature_inputs as inputs
import numpy as np
from harness import BIN, Usage, measure, use_one_core

Size = tuple[int, int]
# Writes the inputs of a size, and returns the command to time: one of the two programs, and words.
Prepare = Callable[[int, int], str]


class Case(NamedTuple):
    prepare: Prepare
    small: Size
    usual: Size
    dimensions: str = "rows x columns"


programs = BIN


def execute(command: str, timeout: float = 600) -> Usage:
    program, *words = command.split()
    return measure([programs / program, *words], timeout)


def study(*lines: str, results: str = "out/study.h5") -> str:
    Path("study.toml").write_text("\n".join(lines))
    return f"abstrata run study.toml -o {results}"


def finished(command: str) -> str:
    """The results file of a command from `study`, which is run unless it has been."""
    results = command.split()[-1]
    if not Path(results).exists():
        execute(command)
    return results


def reading(file: str, keys: str = "") -> str:
    return study("network.layers = []", "analysis.run = []", f'[data.x]\nsource = "{file}"', keys)


def reading_bits(suffix: str) -> Prepare:
    return lambda rows, columns: reading(inputs.bits(rows, columns, suffix))


def augmenting(rows: int, pixels: int) -> str:
    keys = f"rows = {rows}\naugment = {{ rotate = 15, shift = 2 }}"
    return reading(inputs.images(500, pixels), keys)


def one_file(command: str, write: Callable[[int, int], str], options: str = "") -> Prepare:
    return lambda *size: f"abstrata {command} {write(*size)} --samples rows {options}"


def training(rows: int, columns: int, units: int = 50, results: str = "out/study.h5") -> str:
    source = f'data.x.source = "{inputs.bits(rows, columns)}"'
    keys = f"network.layers = [{units}]", "training.epochs = 3", "analysis.run = []"
    return study(source, *keys, results=results)


def likelihood(units: int, rows: int, columns: int) -> str:
    """Grows a trained study by the likelihood, so that training is not timed."""
    command = training(rows, columns, units)
    execute(command)
    return f"{command} --set analysis.run=likelihood --set likelihood.steps=2000"


def sampling(rows: int, columns: int) -> str:
    results = finished(training(2000, columns, results=f"network-{columns}.h5"))
    return f"abstrata sample {results} --count {rows} -o out/drawn"


def running_up(rows: int, columns: int) -> str:
    results = finished(training(2000, columns, results=f"network-{columns}.h5"))
    return f"abstrata sample {results} --rows {inputs.bits(rows, columns)} -o out/states"


def on_a_network(keys: str) -> Prepare:
    """Grows a trained study by these settings, so that the first training is not timed."""

    def prepare(rows: int, units: int) -> str:
        np.save("labels.npy", np.load(inputs.bits(rows, 196))[:, :3] @ [1, 2, 4])
        command = f"{training(rows, 196, units)} --set data.x.label_file=labels.npy"
        execute(command)
        return " --set ".join([command, *keys.split()])

    return prepare


def importing(rows: int, units: int) -> str:
    weights = np.random.default_rng(1).normal(0, 0.1, (196, units))
    np.savez("rbm.npz", weights=weights, visible_bias=np.zeros(196), hidden_bias=np.zeros(units))
    source = f'data.x.source = "{inputs.bits(rows, 196)}"'
    return study(source, 'network.weights = "rbm.npz"', "analysis.run = []")


def sampling_a_fit(rows: int, columns: int) -> str:
    source = f'data.x.source = "{inputs.bits(2000, columns)}"'
    keys = "network.layers = []", 'analysis.run = ["ising"]', "ising.held_out = false"
    results = finished(study(source, *keys, results=f"fit-{columns}.h5"))
    return f"abstrata sample {results} --count {rows} -o out/drawn"


def spikes_in(write: Callable[[int, int], str]) -> Prepare:
    return lambda *size: study(
        "network.layers = []", "analysis.run = []", f'data.x.spikes = "{write(*size)}"'
    )


def sweeping(rows: int, columns: int) -> str:
    return study(
        f'[sweep.x]\ncolumns = {columns}\nr = {columns / rows}\ns = 1\nplanted = "sparse"',
        'estimators = ["plain", "non-negative", "sparse", "large-entries", "beta-1"]',
    )


def assemblies(seconds: int, cells: int) -> str:
    spikes = inputs.recording(seconds, cells)
    return f"abstrata assemblies {spikes} --task task.txt --epoch sleep=sleep.txt --time-unit s"


def paper_study(seeds: int, layers: int) -> str:
    """The paper's study on tiny data. With 10 seeds and 10 layers it has as many tasks."""
    return study(
        f"seeds = {seeds}",
        *(f'data.{name}.source = "{inputs.bits(200 + i, 16)}"' for i, name in enumerate("abcd")),
        'data.both.union = ["a", "b"]',
        f"network.layers = {[12 - 8 * layer // layers for layer in range(layers)]}",
        "training.epochs = 1",
        'analysis.run = ["hfm", "ising", "spectrum", "likelihood"]',
        'analysis.breadth = ["d", "a", "both"]',
        'analysis.plasticity = [["a", "c"], ["a", "b"], ["b", "c"]]',
        results=f"paper-{seeds}x{layers}.h5",
    )


def resuming(seeds: int, layers: int) -> str:
    command = paper_study(seeds, layers)
    finished(command)
    return command


def summary(options: str) -> Prepare:
    return lambda *size: f"abstrata-summary {finished(paper_study(*size))} {options}"


SMALL = (1000, 16)
FILES = SMALL, (20_000, 196)
NETWORKS = (1000, 5), (10_000, 20), "rows x units"
SPIKES = (100, 10), (1000, 30), "seconds x cells"
STUDIES = (1, 3), (1, 10), "seeds x layers"

CASES = {
    **{
        f"read-{suffix}": Case(reading_bits(suffix), *FILES)
        for suffix in ("npy", "npz", "h5", "mat", "txt", "csv")
    },
    "read-mat5": Case(lambda *size: reading(inputs.old_matlab(*size)), *FILES),
    "read-nwb": Case(spikes_in(inputs.nwb), *SPIKES),
    "read-phy": Case(spikes_in(inputs.phy), *SPIKES),
    "read-reals": Case(lambda *size: reading(inputs.reals_as_text(*size), "threshold = 0"), *FILES),
    "read-idx": Case(lambda *size: reading(inputs.images(*size)), *FILES),
    "read-gzip": Case(lambda *size: reading(inputs.gzipped(inputs.images(*size))), *FILES),
    "augment": Case(augmenting, SMALL, (20_000, 784)),
    "train": Case(training, *FILES),
    "hfm": Case(one_file("hfm", inputs.bits), *FILES),
    "ising": Case(one_file("ising", inputs.bits), (1000, 30), (20_000, 12)),
    "k-pairwise": Case(one_file("ising", inputs.bits, "--k-pairwise"), (1000, 30), (20_000, 12)),
    "ising-sizes": Case(one_file("ising", inputs.bits, "--sizes 10"), SMALL, (20_000, 12)),
    "models": Case(one_file("models", inputs.bits), SMALL, (20_000, 12)),
    **{
        name: Case(on_a_network(f"analysis.run={name}"), *NETWORKS)
        for name in ("bounds", "labels", "dimension", "responses", "singular")
    },
    "trajectory": Case(on_a_network("trajectory.epochs=[1,2]"), *NETWORKS),
    "extend": Case(on_a_network("training.extend_to=6"), *NETWORKS),
    "import": Case(importing, *NETWORKS),
    "likelihood-exact": Case(partial(likelihood, 16), *FILES),
    "likelihood": Case(partial(likelihood, 50), (1000, 30), (20_000, 196)),
    "spectrum-bits": Case(one_file("spectrum", inputs.bits), *FILES),
    "spectrum-reals": Case(one_file("spectrum", inputs.reals), SMALL, (5000, 100)),
    "spectrum-prior": Case(
        one_file("spectrum", inputs.reals, "--prior sparse --set spectrum.shuffles=0"),
        SMALL,
        (5000, 100),
    ),
    "sweep": Case(sweeping, (100, 20), (1000, 100)),
    "assemblies": Case(assemblies, *SPIKES),
    "rate": Case(lambda a, b: f"abstrata rate {a} {a + b}", (3, 7), (10**6, 10**6), "yes x no"),
    "sample": Case(sampling, (64, 16), (500, 196)),
    "sample-fit": Case(sampling_a_fit, (64, 9), (2000, 12)),
    "sample-rows": Case(running_up, *FILES),
    "resume": Case(resuming, *STUDIES),
    "summary": Case(summary(""), *STUDIES),
    "csv": Case(summary("--csv"), *STUDIES),
    "verify": Case(summary("--verify"), *STUDIES),
    "report": Case(summary("--report out/report"), *STUDIES),
    "export": Case(summary("--export out/export"), *STUDIES),
}


def run_case(name: str, timeout: float) -> bool:
    """Prints a line for each size, and returns whether all of them finished."""
    case = CASES[name]
    first, second = case.usual
    usages: list[Usage | None] = []
    print(f"{name}, {case.dimensions}")
    for size in case.small, case.usual, (10 * first, second), (first, 10 * second):
        Path("out").mkdir()
        line = f"{size[0]:>12} x {size[1]:<9}"
        try:
            usage = execute(case.prepare(*size), timeout)
            line += f"{usage.seconds:8.2f} s{usage.cpu_seconds:8.2f} CPU{usage.megabytes:7.0f} MB"
            if len(usages) > 1 and (usual := usages[1]):
                line += f"{usage.cpu_seconds / usual.cpu_seconds:8.1f}x CPU"
                line += f"{usage.megabytes / usual.megabytes:6.1f}x MB"
            usages.append(usage)
        except RuntimeError as failure:
            line += f"    {failure}"
            usages.append(None)
        print(line, flush=True)
        shutil.rmtree("out")
    return all(usages)


def main() -> None:
    global programs
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--program", type=Path, default=BIN / "abstrata", help="the build to time")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each command")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no case {', '.join(unknown)}; there are {', '.join(CASES)}")
    programs = options.program.resolve().parent
    use_one_core()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        finishes = [run_case(name, options.timeout) for name in options.cases or CASES]
    sys.exit(0 if all(finishes) else 1)


if __name__ == "__main__":
    main()
