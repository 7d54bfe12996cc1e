"""Times the spectrum of MNIST against scikit-learn's PCA solvers, on one core.

    cmake --build build -t bench_spectrum
    python tests/bench/spectrum.py data/mnist/train-images-idx3-ubyte.gz

Both sides start from a matrix in memory and find 20 components of its covariance. abstrata also
finds every eigenvalue. scikit-learn gets bits as float32, its fastest type. Times are CPU time.
"""

import argparse
import gzip
import math
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

SOLVERS = {"covariance_eigh": 5, "randomized": 1, "arpack": 1, "full": 1}


def time_solver(matrix: NDArray[Any], solver: str) -> tuple[float, float]:
    """The least seconds of a fit, and the top eigenvalue, dividing by the number of rows."""
    least = math.inf
    for _ in range(SOLVERS[solver]):
        start = time.process_time()
        fit = PCA(20, svd_solver=solver, random_state=1).fit(matrix)
        least = min(least, time.process_time() - start)
    return least, float(fit.explained_variance_[0]) * (1 - 1 / len(matrix))


def time_abstrata(matrix: NDArray[Any], program: Path) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.npy"
        np.save(path, matrix)
        return [float(word) for word in subprocess.check_output([program, path]).split()]


def compare(name: str, matrix: NDArray[Any], program: Path, solvers: list[str]) -> None:
    reals = matrix.astype(np.float32) if matrix.dtype == bool else matrix
    with threadpool_limits(1):
        (theirs, their_top), solver = min((time_solver(reals, s), s) for s in solvers)
    top, ours, with_threshold = time_abstrata(matrix, program)
    if not math.isclose(top, their_top, rel_tol=1e-4):
        raise SystemExit(f"{name}: the top eigenvalues differ: {top} and {their_top}")
    print(
        f"{name:8} abstrata {ours:.3f} s, scikit-learn ({solver}) {theirs:.3f} s: "
        f"{theirs / ours:.2f}x. With 19 shuffles, abstrata takes {with_threshold:.2f} s.",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("images", type=Path, help="MNIST's gzipped training images")
    parser.add_argument("--program", type=Path, default=Path("build/bin/bench_spectrum"))
    parser.add_argument("--solvers", nargs="+", choices=list(SOLVERS), default=list(SOLVERS))
    options = parser.parse_args()
    content = gzip.decompress(options.images.read_bytes())
    grey = np.frombuffer(content, np.uint8, offset=16).reshape(-1, 784)
    compare("binary", grey >= 128, options.program, options.solvers)
    compare("float32", grey / np.float32(255), options.program, options.solvers)
    compare("float64", grey / np.float64(255), options.program, options.solvers)


if __name__ == "__main__":
    main()
