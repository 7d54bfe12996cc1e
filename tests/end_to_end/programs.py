"""Runs the built programs as users do, and makes small inputs for them."""

import csv
import io
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("ABSTRATA_BIN", ROOT / "build" / "bin")).resolve()
TEST_DATA = Path(os.environ.get("ABSTRATA_TEST_DATA", "")).resolve()

needs_test_data = pytest.mark.skipif(
    "ABSTRATA_TEST_DATA" not in os.environ, reason="ABSTRATA_TEST_DATA is not set"
)


def command(program, *words, ranks=None):
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    return [*launcher, str(BIN / program), *map(str, words)]


def run(words, code=0, env=None, timeout=240):
    """Runs a command in the test's folder and checks its exit code, unless `code` is None."""
    result = subprocess.run(
        words,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=timeout,
        env={**os.environ, **(env or {})},
    )
    assert code in (None, result.returncode), f"exit {result.returncode}\n{result.stderr}"
    return result


def abstrata(*words, ranks=None, **options):
    return run(command("abstrata", *words, ranks=ranks), **options)


def summary(*words, **options):
    return run(command("abstrata-summary", *words), **options)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def value(rows, quantity, **columns):
    """The value of the one CSV row with this quantity and these columns."""
    wanted = {"quantity": quantity, **columns}
    (row,) = (r for r in rows if all(r[key] == str(text) for key, text in wanted.items()))
    return float(row["value"])


def write_idx(path, array):
    header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
    Path(path).write_bytes(header + array.astype(np.uint8).tobytes())


def write_images(path, rows=300, side=6, seed=1):
    """Writes noisy copies of four patterns as IDX images, and returns their bits and labels."""
    random = np.random.default_rng(seed)
    labels = random.integers(4, size=rows)
    bits = (random.random((4, side, side)) < 0.4)[labels] ^ (
        random.random((rows, side, side)) < 0.1
    )
    write_idx(path, bits * 255)
    return bits.reshape(rows, -1), labels
