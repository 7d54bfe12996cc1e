"""Structured inputs for features.py. Each function writes a file here and returns its name."""

import gzip
import math
import struct
from pathlib import Path

import h5py
import numpy as np
import scipy.io
from harness import layer_like_states
from numpy.typing import NDArray

SPIKES_A_SECOND = 2


def bits(rows: int, columns: int, suffix: str = "npy") -> str:
    path = Path(f"bits-{rows}x{columns}.{suffix}")
    if path.exists():
        return path.name
    if suffix == "npy":
        np.save(path, layer_like_states(rows, columns).view(np.uint8))
        return path.name
    values = np.load(bits(rows, columns))
    match suffix:
        case "npz":
            np.savez(path, x=values)
        case "h5":
            with h5py.File(path, "w") as file:
                file["x"] = values
        case "mat":
            with h5py.File(path, "w", userblock_size=512) as file:
                file["x"] = values.T
                file["x"].attrs["MATLAB_class"] = np.bytes_("uint8")
            with path.open("r+b") as file:
                file.write(b"MATLAB 7.3 MAT-file")
        case "txt":
            np.hstack([values + ord("0"), np.full((rows, 1), ord("\n"), np.uint8)]).tofile(path)
        case "csv":
            text = np.full((rows, 2 * columns), ord(","), np.uint8)
            text[:, ::2], text[:, -1] = values + ord("0"), ord("\n")
            text.tofile(path)
    return path.name


def old_matlab(rows: int, columns: int) -> str:
    scipy.io.savemat("old.mat", {"x": np.load(bits(rows, columns))}, do_compression=True)
    return "old.mat"


def spiked(rows: int, columns: int) -> NDArray[np.float32]:
    """Gaussian noise, and one common cause in five columns."""
    random = np.random.default_rng(columns)
    values = random.standard_normal((rows, columns), np.float32)
    values[:, :5] += random.standard_normal((rows, 1), np.float32)
    return values


def reals(rows: int, columns: int) -> str:
    np.save("reals.npy", spiked(rows, columns))
    return "reals.npy"


def reals_as_text(rows: int, columns: int) -> str:
    """One block of rows over and over, since NumPy writes text slowly."""
    block, path = math.gcd(rows, 500), Path("reals.csv")
    np.savetxt(path, spiked(block, columns), "%.6f", ",")
    path.write_bytes(path.read_bytes() * (rows // block))
    return path.name


def images(rows: int, pixels: int) -> str:
    side = round(math.sqrt(pixels))
    content = struct.pack(">4B3I", 0, 0, 8, 3, rows, side, side)
    content += (np.load(bits(rows, side * side)) * 255).tobytes()
    Path("images.idx").write_bytes(content)
    return "images.idx"


def gzipped(name: str) -> str:
    Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes(), 1))
    return f"{name}.gz"


def recording(seconds: int, cells: int) -> str:
    """Poisson spikes, and five cells that also fire together, with the intervals of two halves."""
    random = np.random.default_rng(cells)
    count = SPIKES_A_SECOND * seconds * cells
    together = np.repeat(random.uniform(0, seconds, seconds), 5)
    times = np.concatenate([random.uniform(0, seconds, count), together])
    owners = np.concatenate([random.integers(cells, size=count), np.tile(np.arange(5), seconds)])
    np.save("spikes.npy", np.column_stack([times, owners])[times.argsort()])
    Path("task.txt").write_text(f"0 {seconds / 2}\n")
    Path("sleep.txt").write_text(f"{seconds / 2} {seconds}\n")
    return "spikes.npy"


def nwb(seconds: int, cells: int) -> str:
    times, owners = np.load(recording(seconds, cells)).T
    with h5py.File("units.nwb", "w") as file:
        file.attrs["nwb_version"] = "2.6.0"
        file["units/id"] = np.arange(cells)
        file["units/spike_times"] = times[owners.argsort(kind="stable")]
        file["units/spike_times_index"] = np.bincount(owners.astype(int)).cumsum()
    return "units.nwb"


def phy(seconds: int, cells: int) -> str:
    times, owners = np.load(recording(seconds, cells)).T
    Path("phy").mkdir(exist_ok=True)
    np.save("phy/spike_times.npy", (30000 * times).astype(np.uint64))
    np.save("phy/spike_clusters.npy", owners.astype(np.int32))
    Path("phy/params.py").write_text("sample_rate = 30000.\n")
    return "phy"
