"""Sets the errors of couplings against the inverse of the whole likelihood's curvature.

Usage: python3 tests/bench/ising_errors.py BITS.npy [UNITS]

It fits the first UNITS columns (default 40), as independent rows. The curvature is that of rows
drawn from the fit.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from harness import BIN


def main() -> None:
    units = int(sys.argv[2]) if len(sys.argv) > 2 else 40
    bits = np.load(sys.argv[1])[:, :units]
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "x.npy"), bits)
        settings = ["--set=ising.held_out=false", "--set=data.x.recording=false"]
        words = [str(BIN / "abstrata"), "ising", "x.npy", "-o", "x.h5", "--threads=1", *settings]
        subprocess.run(words, check=True, cwd=folder)
        with h5py.File(Path(folder, "x.h5")) as results:
            found = results["data/x/ising/coupling_errors_pm"][:]
            drawn = np.unpackbits(results["data/x/ising_fit/drawn"][:], axis=1, count=units)
    i, j = np.triu_indices(units, 1)
    states, counts = np.unique(drawn, axis=0, return_counts=True)
    features = np.c_[states[:, i] * states[:, j], states].astype(np.float32)
    weights = counts / len(drawn)
    means = weights @ features
    features *= np.sqrt(weights, dtype=np.float32)[:, None]
    curvature = len(bits) * (features.T @ features - np.outer(means, means))
    curvature[range(len(i)), range(len(i))] += 1 / 16
    exact = np.sqrt(np.diag(np.linalg.inv(curvature)))[: len(i)] / 4
    low, middle, high = np.percentile(found[i, j] / exact, [5, 50, 95])
    print(f"Errors over exact ones: median {middle:.2f}, 90% from {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main()
