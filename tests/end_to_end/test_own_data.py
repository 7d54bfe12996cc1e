"""Files as NumPy, pandas, h5py and SciPy write them, through the one-file commands and studies."""

import gzip
import struct
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from programs import TEST_DATA, abstrata, csv_rows, needs_test_data, summary, value, write_idx

BITS = np.random.default_rng(1).random((200, 6)) < np.linspace(0.2, 0.7, 6)
NAMES = ["a", "b c", "é", "<d>", "e,f", "7"]
FRAME = pd.DataFrame(BITS.astype(int), columns=NAMES)


def save_hdf5(name, array, **options):
    with h5py.File(name, "w") as file:
        file.create_dataset("run/x", data=array, **options)
        file["note"] = "text"
        file["times"] = np.arange(200)


def save_matlab(name, array):
    with h5py.File(name, "w", userblock_size=512) as file:
        file["x"] = array.T.astype(np.uint8)
        file["x"].attrs["MATLAB_class"] = np.bytes_("logical")
        file["names"] = np.full((3, 6), ord("a"), np.uint16)
        file["names"].attrs["MATLAB_class"] = np.bytes_("char")
    with open(name, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def save_sparse_matlab(name, array):
    sparse = scipy.sparse.csc_array(array * 1.0)
    with h5py.File(name, "w", userblock_size=512) as file:
        file["x/data"], file["x/ir"], file["x/jc"] = sparse.data, sparse.indices, sparse.indptr
        file["x"].attrs["MATLAB_sparse"] = np.uint64(len(array))
    with open(name, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def save_linked(name):
    """One matrix in another file, under several names and behind a loop."""
    save_hdf5("target.h5", BITS)
    with h5py.File(name, "w") as file:
        file["session"] = h5py.ExternalLink("target.h5", "/")
        file["latest"] = h5py.SoftLink("/session/run/x")
        file["loop"] = h5py.SoftLink("/")


WRITERS = {
    "bool.npy": lambda name: np.save(name, BITS),
    "half.npy": lambda name: np.save(name, np.asfortranarray(2 * BITS - 1).astype(">f2")),
    "stack.npy": lambda name: np.save(name, BITS.reshape(200, 2, 3).astype(">i4")),
    "zipped.npz": lambda name: np.savez_compressed(name, x=BITS, y=np.arange(200), z=["text"]),
    "bool.h5": lambda name: save_hdf5(name, BITS, compression="gzip"),
    "half.h5": lambda name: save_hdf5(name, (2 * BITS - 1).astype(np.float16)),
    "growing.h5": lambda name: save_hdf5(name, BITS, maxshape=(None, 6)),
    "external.h5": lambda name: save_hdf5(name, BITS, external="values.raw"),
    "tall.mat": lambda name: save_matlab(name, BITS),
    "wide.mat": lambda name: save_matlab(name, BITS.T),
    "plain.mat": lambda name: scipy.io.savemat(name, {"x": BITS.T, "note": "text", "dt": 0.02}),
    "zipped.mat": lambda name: scipy.io.savemat(name, {"x": 2.0 * BITS - 1}, do_compression=True),
    "struct.mat": lambda name: scipy.io.savemat(name, {"s": {"x": BITS * 1.0, "id": "rat"}}),
    "sparse.mat": lambda name: scipy.io.savemat(name, {"x": scipy.sparse.csc_array(BITS)}),
    "sparse73.mat": lambda name: save_sparse_matlab(name, BITS.T),
    "sparse.mtx": lambda name: scipy.io.mmwrite(name, scipy.sparse.coo_array(BITS * 1)),
    "dense.mtx": lambda name: scipy.io.mmwrite(name, BITS * 1.0),
    "accent.npz": lambda name: np.savez(name, **{"activité": BITS}),
    "linked.h5": save_linked,
    "answers.csv": lambda name: FRAME.replace({0: "no", 1: "Yes"}).to_csv(name, index=False),
    "timed.npy": lambda name: np.save(name, np.c_[BITS, np.arange(200) / 30]),
    "pixels.idx": lambda name: write_idx(name, BITS * 200),
    "savetxt.txt": lambda name: np.savetxt(name, BITS),
    "index.csv.gz": FRAME.to_csv,
    "german.csv": lambda name: FRAME.astype(float).to_csv(name, sep=";", decimal=","),
    "utf16.tsv": lambda name: FRAME.astype(bool).to_csv(name, sep="\t", encoding="utf-16"),
    "numbered.csv": lambda name: pd.DataFrame(BITS).to_csv(name, index=False),
}


def stored(name, array="states"):
    with h5py.File("out.h5") as file:
        return file["data"][name][array][:]


def stored_bits(name, columns=6):
    return np.unpackbits(stored(name), axis=1, count=columns)


def entropy(bits):
    shares = np.array(list(Counter(map(bytes, bits)).values())) / len(bits)
    return -shares @ np.log2(shares)


def test_every_format_gives_the_same_bits():
    for name, write in WRITERS.items():
        write(name)
    tables = [f'data."{name}".source = "{name}"' for name in WRITERS]
    Path("study.toml").write_text("\n".join([*tables, "network.layers = []", "analysis.run = []"]))
    abstrata("run", "study.toml", "-o", "out.h5")
    for name in WRITERS:
        assert (stored_bits(name) == BITS).all(), name
    assert [name.decode() for name in stored("utf16.tsv", "column_names")] == NAMES


def test_a_command_says_what_it_read_and_leaves_no_file():
    FRAME.to_csv("votes.csv")
    result = abstrata("hfm", "votes.csv", "--csv")
    assert "200 rows x 6 columns" in result.stderr and "0/1" in result.stderr
    assert value(csv_rows(result.stdout), "entropy", data="votes") == pytest.approx(entropy(BITS))
    assert [path.name for path in Path().iterdir()] == ["votes.csv"]


def test_options_choose_columns_and_thresholds():
    counts = pd.DataFrame(np.random.default_rng(2).poisson(3, (200, 6)), columns=NAMES)
    counts.assign(kind="cat").to_csv("counts.csv")
    abstrata("hfm", "counts.csv", "--drop", 'kind,"e,f"', "--threshold", "median", "-o", "out.h5")
    kept = counts.drop(columns="e,f")
    assert (stored_bits("counts", 5) == (kept > kept.median())).all(axis=None)
    np.save("turned.npy", counts.to_numpy().T - 4)
    assert "--samples" in abstrata("hfm", "turned.npy", code=2).stderr
    options = "--samples columns --keep 2:4 --threshold -1 -o out.h5 --discard"
    abstrata("hfm", "turned.npy", *options.split())
    assert (stored_bits("turned", 3) == (counts.to_numpy()[:, 1:4] > 3)).all()


def test_the_spectrum_command_takes_real_values_and_its_own_options():
    values = np.random.default_rng(4).normal(size=(200, 4)) * [1, 2, 3, 4]
    np.savetxt("rates.txt", values)
    for options, matrix in ([], np.corrcoef), (["--matrix", "covariance"], np.cov):
        rows = csv_rows(abstrata("spectrum", "rates.txt", "--csv", *options).stdout)
        top = np.linalg.eigvalsh(matrix(values.T))[-1]
        # A covariance may divide by 200 or by 199.
        assert value(rows, "spectrum.top") == pytest.approx(top, rel=1.01 / 200)


def test_files_that_cannot_be_bits_are_refused_with_the_remedy():
    Path("counts.txt").write_text("0 1\n1 1\n3 0\n")
    message = abstrata("hfm", "counts.txt", code=2).stderr
    assert "line 3, column 1 holds 3" in message and "--threshold" in message


@pytest.mark.parametrize(("rows", "options"), [(199, {}), (201, {}), (300, {"chunks": (50, 6)})])
def test_an_hdf5_file_with_a_damaged_shape_is_refused(rows, options):
    with h5py.File("x.h5", "w", libver="earliest") as file:
        file.create_dataset("x", data=BITS, **options)
    shape, damaged = (struct.pack("<2Q", count, 6) for count in (200, rows))
    Path("x.h5").write_bytes(Path("x.h5").read_bytes().replace(shape, damaged, 1))
    assert "damaged" in abstrata("hfm", "x.h5", code=2).stderr


def test_a_virtual_hdf5_dataset_needs_its_sources():
    Path("in").mkdir()
    save_hdf5("in/part.h5", BITS)
    layout = h5py.VirtualLayout(BITS.shape, np.uint8)
    layout[:] = h5py.VirtualSource("part.h5", "run/x", BITS.shape)
    with h5py.File("in/whole.h5", "w") as file:
        file.create_virtual_dataset("x", layout)
    abstrata("hfm", "in/whole.h5", "-o", "out.h5")
    assert (stored_bits("whole") == BITS).all()
    Path("in/part.h5").unlink()
    assert "takes values from part.h5" in abstrata("hfm", "in/whole.h5", code=2).stderr


def test_a_moved_file_is_the_same_data_and_a_changed_one_is_refused():
    np.savetxt("x.txt", BITS, "%d")
    Path("study.toml").write_text('data.x.source = "x.txt"\nnetwork.layers = []')
    abstrata("run", "study.toml")
    Path("moved.gz").write_bytes(gzip.compress(Path("x.txt").read_bytes()))
    abstrata("run", "study.toml", "--set", "data.x.source=moved.gz")
    np.savetxt("x.txt", ~BITS, "%d")
    assert "data.x.source (checksum)" in abstrata("run", "study.toml", code=2).stderr


def test_the_layers_of_another_network_are_measured_without_training():
    random = np.random.default_rng(3)
    layers = {(seed, n): random.normal(size=(300, 8 - n)) for seed in (1, 2) for n in (1, 2)}
    for (seed, n), activity in layers.items():
        np.save(f"s{seed}_l{n}.npy", activity)
    Path("study.toml").write_text(
        'seeds = 2\nlayers.net = { files = ["s{seed}_l1.npy", "s{seed}_l2.npy"], threshold = 0 }\n'
        'layers.one = { files = ["s1_l1.npy"], threshold = 1 }'
    )
    abstrata("run", "study.toml", ranks=2)
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    for (seed, n), activity in layers.items():
        found = value(rows, "entropy", data="net", seed=seed, layer=n)
        assert found == pytest.approx(entropy(activity > 0))
    assert value(rows, "entropy", data="one", seed=0) == pytest.approx(entropy(layers[1, 1] > 1))
    assert [value(rows, "rows", data="one", seed=block) for block in range(1, 6)] == [60] * 5


@needs_test_data
def test_a_known_set_brings_its_labels():
    Path("study.toml").write_text(
        'data.twos = { source = "mnist", labels = [2] }\nnetwork.layers = []\nanalysis.run = []'
    )
    result = abstrata("run", "study.toml", "--data-dir", TEST_DATA, "-o", "out.h5")
    assert "5958 rows x 784 columns, 1032 test rows" in result.stderr
    assert set(stored("twos", "labels")) == {2}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("0,1\n1,1\n0,0\n1,0\n", "line 1 ('0,1') taken as values"),
        ("0,53\n1,25\n3,5\n2,75\n", "line 1 ('0,53') taken as two values"),
    ],
)
def test_two_columns_that_could_be_another_file_say_how_they_were_read(text, said):
    Path("pairs.csv").write_text(text)
    assert said in abstrata("spectrum", "pairs.csv").stderr
