"""What a layer still knows."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import abstrata, csv_rows, summary, value, write_images


def test_labels_and_responses_of_a_network_and_of_a_stack():
    bits, labels = write_images("images.idx", rows=1000)
    np.savetxt("labels.txt", labels, fmt="%d")
    np.save("noise.npy", np.random.default_rng(1).random((1000, 8)) < 0.5)
    Path("study.toml").write_text(
        "data.a = { source = 'images.idx', label_file = 'labels.txt' }\n"
        "data.bare.source = 'noise.npy'\n"
        "layers.b = { files = ['images.idx', 'noise.npy'], label_file = 'labels.txt' }\n"
        "training.method = 'cd'\n"
        "network.layers = [10]\ntraining.epochs = 100\nanalysis.run = ['labels', 'responses']\n"
        "labels.layers = [0, 1, 2]"
    )
    assert 'bare: "labels" is left out' in abstrata("run", "study.toml").stderr
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    # Four patterns with a tenth of their 36 bits flipped are nearly always told apart.
    for layer in (0, 1):
        assert value(rows, "labels.accuracy", data="a", layer=layer) > 0.95
    for block in (0, 3):
        assert value(rows, "labels.information", data="b", seed=block, layer=1) > 1.7
        assert value(rows, "labels.information", data="b", seed=block, layer=2) < 0.1
    with h5py.File("study.h5") as file:
        layer = file["networks/a/base/seed_1/layer_1"]
        on = np.unpackbits(layer["states"][:], axis=1)[:, 0] == 1
        expected = bits[on].mean(axis=0) - bits[~on].mean(axis=0)
        assert layer["responses/differences"][0] == pytest.approx(expected, abs=1e-6)
    summary("study.h5", "--report=report")
    assert "What units respond to" in Path("report/report.html").read_text()


def test_the_dimension_of_a_file():
    np.save("coins.npy", np.random.default_rng(1).random((3000, 30)) < 0.5)
    rows = csv_rows(abstrata("dimension", "coins.npy", "--csv").stdout)
    assert value(rows, "dimension.bits") == pytest.approx(30, abs=0.5)
    np.save("few.npy", np.eye(9))
    assert "at least 100 rows" in abstrata("dimension", "few.npy", code=2).stderr
