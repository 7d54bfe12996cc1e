"""Trains a ten-layer network and fits each layer on one core, against limits of time and memory.

Usage: python3 tests/bench/ising_layers.py mnist|fashion-mnist [RESULTS.h5]

The data must be in $ABSTRATA_DATA. The network is kept in RESULTS.h5, and reused if it is there.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from harness import BIN
from hfm import time_abstrata

MOST_SECONDS = {20: 1, 25: 15, 120: 30, 500: 300}
MOST_MEGABYTES = 500


def train(data: str, results: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(
            f"data.it.source = '{data}'\ntraining = {{method = 'cd', epochs = 30}}\n"
            "analysis.run = []"
        )
        subprocess.run([BIN / "abstrata", "run", study, "-o", results], check=True)


def main() -> None:
    data = sys.argv[1]
    results = sys.argv[2] if len(sys.argv) > 2 else f"build/{data}.h5"
    train(data, results)
    missed = []
    print("units  CPU seconds    MB  moment error  noise  converged")
    with h5py.File(results) as file:
        for number in range(10, 0, -1):
            layer = file[f"networks/it/base/seed_1/layer_{number}"]
            units = len(layer["hidden_bias"])
            states = np.unpackbits(layer["states"][:], axis=1, count=units).astype(bool)
            fit = time_abstrata("bench_ising", states)
            print(
                f"{units:5} {fit['seconds']:12.3f} {fit['megabytes']:5} {fit['error']:13.2f}"
                f" {fit['noise']:6.2f}  {fit['converged']}",
                flush=True,
            )
            slow = fit["seconds"] > MOST_SECONDS.get(units, np.inf)
            if slow or fit["megabytes"] > MOST_MEGABYTES or not fit["converged"]:
                missed.append(units)
    # Other data may be beyond the budget, as long as the fit says so.
    if missed and data == "mnist":
        sys.exit(f"Unconverged or past a limit: the layers of {missed} units.")


if __name__ == "__main__":
    main()
