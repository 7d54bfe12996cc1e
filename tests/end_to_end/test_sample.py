"""`abstrata sample`, the check for collapse, and rows held out of one file."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from programs import abstrata, summary
from scipy.special import expit
from stored import scalar

LAYER = "/networks/x/base/seed_1/layer_1"


def test_a_collapse_is_named_and_the_default_method_gives_clusters_their_shares():
    random = np.random.default_rng(1)
    centres = random.random((2, 100)) < 0.5
    labels = (random.random(1250) < 0.3).astype(int)
    np.save("x.npy", centres[labels] ^ (random.random((1250, 100)) < 0.05))
    np.savetxt("labels.txt", labels, fmt="%d")
    Path("study.toml").write_text("""
        data.x = { source = "x.npy", label_file = "labels.txt", hold_out = true }
        network.layers = [6]
        training.epochs = 150
        variant.cd.training = { method = "cd", rate = 0.05 }
        analysis.run = []
    """)
    assert "1000 rows x 100 columns, 250 test rows" in abstrata("run", "study.toml").stderr
    with h5py.File("study.h5") as file:
        kept = np.unpackbits(file["data/x/states"][:], axis=1, count=100)
        assert (file["data/x/labels"][:] == ((kept != centres[0]).sum(axis=1) > 25)).all()

    said = abstrata("sample", "study.h5", "--count", 4000).stdout
    assert "Drawn exactly" in said and "COLLAPSED" not in said
    share = ((np.load("samples.npy") != centres[0]).sum(axis=1) > 25).mean()
    assert share == pytest.approx(labels.mean(), abs=0.05)
    (line,) = (line for line in said.splitlines() if line.split()[0] == "samples")
    assert float(line.split()[2]) == pytest.approx(share, abs=0.05)
    assert scalar(f"{LAYER}/samples", "samples.collapsed") == 0

    assert "has COLLAPSED" in abstrata("sample", "study.h5", "--variant", "cd").stdout
    assert " ".join(summary("study.h5").stdout.split()).count("has collapsed") == 1
    said = abstrata("sample", "study.h5", "--variant", "cd", "--start", "data").stdout
    assert "out of equilibrium" in said
    assert 0.1 < ((np.load("samples.npy") != centres[0]).sum(axis=1) > 25).mean() < 0.5


@pytest.mark.parametrize("threshold", ["0.7", "median"])
def test_new_rows_are_read_with_the_threshold_and_the_columns_of_the_study(threshold):
    random = np.random.default_rng(2)
    old, new = (pd.DataFrame(random.random((n, 5)), columns=list("abcde")) for n in (101, 30))
    old.to_csv("x.csv", index=False)
    Path("study.toml").write_text("""
        data.x = { source = "x.csv", drop = "b" }
        network.layers = [3]
        training = { method = "cd", epochs = 50, rate = 1 }
        analysis.run = []
    """)
    abstrata("run", "study.toml", "--set", f"data.x.threshold={threshold}")
    used = list("acde")
    bits = (new[used] > (old[used].median() if threshold == "median" else 0.7)).to_numpy()
    with h5py.File("study.h5") as file:
        expected = expit(bits @ file[LAYER]["weights"][:] + file[LAYER]["hidden_bias"][:])
    for columns in ("abcde", "acde", "edcba", "dcea"):
        new[list(columns)].to_csv("new.csv", index=False)
        abstrata("sample", "study.h5", "--rows", "new.csv", "--probabilities")
        assert np.load("states_layer_1.npy") == pytest.approx(expected, abs=1e-3), columns
    new[list("abde")].to_csv("new.csv", index=False)
    assert "no column 'c'" in abstrata("sample", "study.h5", "--rows", "new.csv", code=2).stderr
