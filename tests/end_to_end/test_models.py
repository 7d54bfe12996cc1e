"""The analyses "bounds" and "models"."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import TEST_DATA, abstrata, csv_rows, needs_test_data, summary, value, write_images
from scipy import special, stats


def estimates(rows, **columns):
    """Each quantity's value and error."""
    return {
        row["quantity"]: (float(row["value"]), float(row["error"] or 0))
        for row in rows
        if all(row[key] == str(text) for key, text in columns.items())
    }


def models_of(*words):
    return estimates(csv_rows(abstrata("models", *words, "--threads", 1, "--csv").stdout))


def all_states(units):
    return (np.arange(2**units)[:, None] >> np.arange(units)) & 1


def pass_up(layer, inputs, probabilities):
    """The probability of each state of a layer, given those of its inputs."""
    fields = inputs @ layer["weights"][:].astype(float) + layer["hidden_bias"][:]
    given = np.exp(fields @ all_states(fields.shape[1]).T - np.logaddexp(0, fields).sum(1)[:, None])
    return probabilities @ given


def test_bounds_hold_the_enumerated_entropy_of_each_layer_of_a_trained_network():
    random = np.random.default_rng(1)
    source = special.softmax(
        all_states(10) @ random.normal(size=(10, 10)) @ np.ones(10) / 3
        + 2 * random.normal(size=1024)
    )
    np.save("bits.npy", all_states(10)[random.choice(1024, 5000, p=source)].astype(bool))
    Path("study.toml").write_text("""
        data.bits.source = "bits.npy"
        network.layers = [9, 8, 7, 6]
        training = { method = "cd", epochs = 5, rate = 0.3 }
        analysis.run = ["bounds"]
    """)
    abstrata("run", "study.toml", "--threads", 1)
    abstrata("run", "study.toml", "--threads", 1, "--set", "analysis.run=['bounds','models']")
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    with h5py.File("study.h5") as file:
        for layer, inputs in enumerate([10, 9, 8, 7], 1):
            stored = file[f"networks/bits/base/seed_1/layer_{layer}"]
            source = pass_up(stored, all_states(inputs), source)
            entropy = stats.entropy(source, base=2)
            found = estimates(rows, layer=layer, variant="base")
            for name in ("bounds.lower", "bounds.upper", "models.entropy_upper"):
                assert abs(found[name][0] - entropy) < 3.5 * found[name][1] < 0.15, name
            means = source @ all_states(inputs - 1)
            kl = stats.entropy([means, 1 - means], base=2).sum() - entropy
            for name in ("independent.kl_lower", "independent.kl_upper"):
                assert abs(found[name][0] - kl) < 3.5 * found[name][1] + 0.003, name
    summary("study.h5", "--report", "report")
    assert {"entropy-bounds", "models"} <= {path.stem for path in Path("report").rglob("*.svg")}


def test_a_test_file_is_what_every_model_is_scored_on():
    random = np.random.default_rng(1)
    train, test = random.random((400, 6)) < 0.2, random.random((50, 6)) < 0.7
    np.save("train.npy", train)
    np.save("test.npy", test)
    found = models_of("train.npy", "--test", "test.npy")
    means = (train.sum(0) + 0.5) / 401
    costs = -np.log2(np.where(test, means, 1 - means)).sum(1)
    assert found["models.independent"] == pytest.approx((costs.mean(), stats.sem(costs)))
    for name in ("models.hfm", "models.ising", "autoregressive.held_out"):
        assert found[name][0] > 6


def test_ising_and_models_share_their_fit_and_wide_layers_can_go_without():
    write_images("images.idx", side=4)
    Path("study.toml").write_text("""
        data.a.source = "images.idx"
        network.layers = [12, 6]
        training.epochs = 2
        analysis.run = ["models"]
        models.ising_width = 6
        controls.run = []
    """)
    abstrata("run", "study.toml", "--threads", 1)
    before = csv_rows(summary("study.h5", "--csv").stdout)
    assert {row["layer"] for row in before if row["quantity"] == "ising.kl_lower"} == {"2"}
    more = ["--set", "models.ising_width=12", "--set", "analysis.run=['models','ising','hfm']"]
    abstrata("run", "study.toml", "--threads", 1, *more)
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    assert all(row in rows for row in before)
    for layer in (1, 2):
        for model in ("independent", "hfm", "ising"):
            assert value(rows, f"models.{model}", layer=layer) == pytest.approx(
                value(rows, f"{model}.held_out", layer=layer), rel=1e-9
            )


@pytest.mark.parametrize("columns", [[[0, 1] * 5], [[1] * 10], [[0] * 10, [0, 1] * 5, [1] * 10]])
def test_one_column_and_constant_columns_give_finite_answers(columns):
    np.save("bits.npy", np.array(columns, bool).T)
    found = models_of("bits.npy")
    assert "ising.kl_lower" in found and np.isfinite(list(found.values())).all()


@pytest.mark.parametrize(
    ("shape", "problem"), [((9, 3), "needs at least 10"), ((5000, 4097), "at most 4096 columns")]
)
def test_too_few_rows_or_too_many_columns_are_refused(shape, problem):
    np.save("bits.npy", np.eye(*shape, dtype=bool))
    assert problem in abstrata("models", "bits.npy", code=2).stderr


def test_bounds_without_a_network_points_to_models():
    write_images("images.idx")
    Path("study.toml").write_text(
        'data.a.source = "images.idx"\nnetwork.layers = []\nanalysis.run = ["bounds"]'
    )
    assert '"models"' in abstrata("run", "study.toml", code=2).stderr


@needs_test_data
def test_the_autoregressive_model_beats_the_pairwise_one_on_a_survey():
    files = [TEST_DATA / "density" / f"nltcs.{part}.data.gz" for part in ("train", "test")]
    found = models_of(files[0], "--test", files[1])
    assert found["ising.kl_lower"][0] > 3 * found["ising.kl_lower"][1]
    assert 0.95 < found["ising.share_upper"][0] < 1
