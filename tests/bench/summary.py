"""Times abstrata-summary on a study with the paper's data sets, seeds and depth, made tiny.

Usage: python3 tests/bench/summary.py [build/bin]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

STUDY = """
seeds = 10
data.a.source = "a.npy"
data.b.source = "b.npy"
data.c.source = "c.npy"
data.d.source = "d.npy"
data.both.union = ["a", "b"]
network.layers = [12, 12, 11, 11, 10, 9, 8, 7, 6, 5]
training.epochs = 1

[analysis]
run = ["hfm", "ising", "spectrum", "likelihood"]
breadth = ["d", "a", "both"]
plasticity = [["a", "c"], ["a", "b"], ["b", "c"]]
"""


def main() -> None:
    programs = Path(sys.argv[1] if len(sys.argv) > 1 else "build/bin").resolve()
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for name in "abcd":
            np.save(Path(folder, name), random.random((200, 16)) < 0.3)
        Path(folder, "study.toml").write_text(STUDY)
        subprocess.run([programs / "abstrata", "run", "study.toml"], cwd=folder, check=True)
        for options in [], ["--csv"], ["--verify"], ["--report", "r"], ["--export", "e"]:
            words = [str(programs / "abstrata-summary"), "study.h5", *options]
            start = os.times()
            subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            _, _, user, system, wall = np.subtract(os.times(), start)
            print(
                f"abstrata-summary {' '.join(options):10} {wall:5.2f} s ({user + system:.2f} CPU)"
            )


if __name__ == "__main__":
    main()
