"""Times training against PyTorch and JAX, each on one core.

    python tests/bench/training.py --data-dir data [CASE...]

abstrata is timed as a whole process: starting, reading, training, drawing each layer's states and
storing them. The baselines are timed over their updates alone, compiled and warm, on random bits:
dense products take the same time whatever the data. Theirs is CPU time and ours wall time, so a
busy machine counts against abstrata. Times are for one update of every layer.
"""

import argparse
import gzip
import json
import math
import os
import sys
import tempfile
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from harness import BIN, Usage, measure

HERE = Path(__file__).resolve().parent
PAPER = (784, 500, 250, 120, 60, 30, 25, 20, 15, 10, 5)
DEFAULTS = {"method": "cd", "steps": 10, "batch": 64, "centred": False}
TORCH_FLOAT32 = (("torch", "float32"),)
ALL_BASELINES = (*TORCH_FLOAT32, ("torch", "bfloat16"), ("jax", "float32"), ("jax", "bfloat16"))
HELD_TO_AVX2 = {
    "ABSTRATA_SIMD": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
}


@dataclass(frozen=True)
class Case:
    widths: tuple[int, ...] = PAPER[:2]
    epochs: int = 2
    settings: tuple[tuple[str, Any], ...] = ()
    source: str = "mnist"  # Or "pixels": rows cut from MNIST to the first width.
    baselines: tuple[tuple[str, str], ...] = field(default=TORCH_FLOAT32, compare=False)
    avx2: bool = False
    threads: int = 1
    launcher: tuple[str, ...] = ()

    @property
    def training(self) -> dict[str, Any]:
        return DEFAULTS | dict(self.settings)

    @property
    def rows(self) -> int:
        return 20000 if self.source == "pixels" else 60000

    @property
    def updates(self) -> int:
        return self.epochs * math.ceil(self.rows / int(self.training["batch"]))


CASES = {
    "mnist": Case(PAPER, 10, baselines=ALL_BASELINES),
    "fashion": Case(PAPER, 10, source="fashion-mnist", baselines=ALL_BASELINES),
    "avx2": Case(PAPER, 10, avx2=True),
    "100x37": Case((100, 37), 100, source="pixels"),
    "2000x1000": Case((2000, 1000), source="pixels"),
    "4096x64": Case((4096, 64), 6, source="pixels"),
    "batch-10": Case(settings=(("batch", 10),)),
    "batch-100": Case(settings=(("batch", 100),)),
    "batch-1000": Case(settings=(("batch", 1000),)),
    "cd-1": Case(epochs=10, settings=(("steps", 1),)),
    "pcd": Case(settings=(("method", "pcd"),)),
    "centred": Case(settings=(("centred", True),)),
}
LATE_CASES = {"mnist-late": CASES["mnist"], "fashion-late": CASES["fashion"]}
THREAD_CASES = {
    "threads": Case(epochs=10),
    "threads-mpirun": Case(epochs=10, launcher=("mpirun", "--allow-run-as-root", "-n", "1")),
    "threads-small": CASES["100x37"],
}


def measure_held(command: list[str], cores: int, avx2: bool) -> Usage:
    """Measures a command that is held to `cores` cores."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    variables = {"OMP_NUM_THREADS": str(cores)} | (HELD_TO_AVX2 if avx2 else {})
    settings = [f"{name}={value}" for name, value in variables.items()]
    return measure(["env", *settings, "taskset", "-c", allowed, *command], timeout=3600)


def write_pixels(data_dir: Path, rows: int, columns: int, path: Path) -> None:
    """Saves the middle `columns` pixels of as many MNIST images side by side as that takes."""
    (source,) = sorted((data_dir / "mnist").glob("train-images-idx3-ubyte*"))[:1]
    content = gzip.decompress(source.read_bytes()) if source.suffix else source.read_bytes()
    images = np.frombuffer(content, np.uint8, offset=16).reshape(-1, 784) >= 128
    chosen = np.random.default_rng(1).integers(len(images), size=(rows, -(-columns // 784)))
    pixels = images[chosen].reshape(rows, -1)
    np.save(path, pixels[:, (pixels.shape[1] - columns) // 2 :][:, :columns])


def time_abstrata(case: Case, program: Path, data_dir: Path) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as name:
        study, source = Path(name) / "study.toml", case.source
        if source == "pixels":
            source = f"{name}/pixels.npy"
            write_pixels(data_dir, case.rows, case.widths[0], Path(source))
        keys = {
            "data.images.source": source,
            "network.layers": case.widths[1:],
            "analysis.run": [],
            "training.method": "cd",
            "training.epochs": case.epochs,
            **{f"training.{key}": value for key, value in case.training.items()},
        }
        study.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
        words = ["run", study, "--data-dir", data_dir, "-o", study.with_suffix(".h5")]
        command = [
            str(word) for word in (*case.launcher, program, *words, "--threads", case.threads)
        ]
        usage = measure_held(command, case.threads, case.avx2)
        return usage.seconds, usage.megabytes


@cache
def time_baseline(library: str, dtype: str, case: Case) -> tuple[float, float]:
    """Seconds for an update, and megabytes."""
    script = HERE / f"training_{library}.py"
    words = [dtype, json.dumps(case.widths), json.dumps(case.training)]
    usage = measure_held([sys.executable, str(script), *words], 1, case.avx2)
    return float(usage.output), usage.megabytes


def print_comparison(name: str, case: Case, seconds: float, megabytes: float) -> None:
    print(f"{name:16}{'abstrata':16}{1e3 * seconds:9.3f} ms {megabytes:6.0f} MB", flush=True)
    for library, dtype in case.baselines:
        theirs, memory = time_baseline(library, dtype, replace(case, source=""))
        label = f"{library} {dtype}"
        ratio = theirs / seconds
        print(f"{'':16}{label:16}{1e3 * theirs:9.3f} ms {memory:6.0f} MB {ratio:6.1f}x", flush=True)


def compare_threads(name: str, options: argparse.Namespace) -> None:
    """Takes the least of three runs each, since these ratios are close to their noise."""
    cases = [replace(THREAD_CASES[name], threads=threads) for threads in (1, 2)]
    times = [time_abstrata(case, options.program, options.data_dir)[0] for case in 3 * cases]
    one, two = min(times[0::2]), min(times[1::2])
    print(f"{name:16}1 thread {one:.2f} s, 2 threads {two:.2f} s: {one / two:.2f}x", flush=True)


def compare_baselines(name: str, options: argparse.Namespace) -> None:
    case = (CASES | LATE_CASES)[name]
    seconds, megabytes = time_abstrata(case, options.program, options.data_dir)
    if name in LATE_CASES:
        longer = replace(case, epochs=options.late_epochs)
        total, megabytes = time_abstrata(longer, options.program, options.data_dir)
        print_comparison(name, case, (total - seconds) / (longer.updates - case.updates), megabytes)
    else:
        print_comparison(name, case, seconds / case.updates, megabytes)


def main() -> None:
    names = [*CASES, *LATE_CASES, *THREAD_CASES]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of: {' '.join(names)}")
    parser.add_argument("--data-dir", type=Path, default=os.environ.get("ABSTRATA_DATA", "data"))
    parser.add_argument("--program", type=Path, default=BIN / "abstrata")
    parser.add_argument(
        "--late-epochs", type=int, default=100, help="the late cases time from epoch 11 to this one"
    )
    options = parser.parse_args()
    if unknown := set(options.cases) - set(names):
        parser.error(f"there is no case {unknown.pop()}; choose from: {' '.join(names)}")
    if options.late_epochs <= 10:
        parser.error("--late-epochs must be above 10")
    for name in options.cases or names:
        (compare_threads if name in THREAD_CASES else compare_baselines)(name, options)


if __name__ == "__main__":
    main()
