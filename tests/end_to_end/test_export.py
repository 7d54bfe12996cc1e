"""abstrata-summary --export."""

from pathlib import Path

import h5py
import numpy as np
from programs import abstrata, command, csv_rows, run, summary, value, write_images
from stored import write_network_study

ANALYSES = '[analysis]\nrun = ["ising", "likelihood"]\nplasticity = [["a", "a"]]\n'


def test_exported_arrays_are_those_of_the_results_file():
    write_network_study(seeds=1, layers=(11, 6), more=ANALYSES)
    abstrata("run", "study.toml")
    summary("study.h5", "--export", "out")
    bits, _ = write_images("images.idx")
    assert np.array_equal(np.load("out/data/a/states.npy"), bits)
    folder = Path("out/networks/a/base/seed_1/layer_1")
    with h5py.File("study.h5") as file:
        layer = file["networks/a/base/seed_1/layer_1"]
        for name in ["weights", "visible_bias", "hidden_bias", "ising/couplings_pm"]:
            assert np.array_equal(np.load(folder / f"{name}.npy"), layer[name])
        states = np.unpackbits(layer["states"][:], axis=1, count=11)
        retrained = file["networks/a>a/base/seed_1/layer_2/weights"][:]
    assert np.array_equal(np.load(folder / "states.npy"), states)
    assert np.array_equal(np.load("out/networks/a%3Ea/base/seed_1/layer_2/weights.npy"), retrained)

    # Read as the rbms package reads it, the model gives our partition function.
    with h5py.File(folder / "rbms.h5") as file:
        assert file["model_type"][()].decode() == "BBRBM"
        model = {name: values[()] for name, values in file["update_1/params"].items()}
    assert {name: (values.dtype, values.shape) for name, values in model.items()} == {
        "weight_matrix": (np.float32, (36, 11)),
        "vbias": (np.float32, (36,)),
        "hbias": (np.float32, (11,)),
    }
    hidden = (np.arange(2**11)[:, None] >> np.arange(11) & 1).astype(float)
    fields = hidden @ model["weight_matrix"].T + model["vbias"]
    log_z = np.logaddexp.reduce(hidden @ model["hbias"] + np.logaddexp(0, fields).sum(axis=1))
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    assert abs(log_z - value(rows, "likelihood.log_z", layer=1)) < 1e-3


def test_states_longer_than_a_block_are_exported_whole():
    bits = np.random.default_rng(1).integers(2, size=(9000, 67), dtype=np.uint8)
    np.save("bits.npy", bits)
    abstrata("hfm", "bits.npy", "-o", "bits.h5")
    summary("bits.h5", "--export", "out")
    assert np.array_equal(np.load("out/data/bits/states.npy"), bits)


def test_an_export_that_cannot_be_written_fails_and_keeps_the_earlier_file():
    bits, _ = write_images("images.idx")
    abstrata("hfm", "images.idx", "-o", "images.h5")
    summary("images.h5", "--export", "out")
    limited = ["bash", "-c", 'trap "" XFSZ; ulimit -f 4; exec "$@"', "bash"]
    words = command("abstrata-summary", "images.h5", "--export", "out")
    assert "states.npy.abstrata-partial: File too large" in run([*limited, *words], code=1).stderr
    assert np.array_equal(np.load("out/data/images/states.npy"), bits)
    assert not list(Path("out").rglob("*.abstrata-partial"))


def test_an_export_replaces_only_its_own_files():
    Path("votes.txt").write_text("a b\n0 1\n1 1\n1 0\n")
    abstrata("ising", "votes.txt", "-o", "votes.h5")
    for _ in range(2):
        summary("votes.h5", "--export", "out")
    assert list(np.load("out/data/votes/column_names.npy")) == [b"a", b"b"]
    mine = Path("own/data/votes/ising/couplings_01.npy")
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert str(mine) in summary("votes.h5", "--export", "own", code=2).stderr
    assert [file.read_text() for file in Path("own").rglob("*") if file.is_file()] == ["mine"]


def test_a_file_with_nothing_to_export_is_refused():
    abstrata("rate", 3, 10, "-o", "rate.h5")
    assert "use --csv" in summary("rate.h5", "--export", "out", code=2).stderr
