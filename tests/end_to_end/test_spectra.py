"""abstrata spectrum and rate, and sweeps."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import TEST_DATA, abstrata, csv_rows, needs_test_data, summary, value
from scipy import stats


def spiked_rows(rows, columns):
    """Noise, with a common signal in the first four columns."""
    random = np.random.default_rng(1)
    return random.normal(size=(rows, columns)) + np.outer(
        random.normal(size=rows), np.arange(columns) < 4
    )


@pytest.mark.parametrize("shape", [(400, 30), (60, 90)])
def test_the_covariances_arrays_are_those_that_numpy_computes(shape):
    x = 1000 + 3 * spiked_rows(*shape)
    np.save("x.npy", x)
    keys = ["matrix=covariance", "precision_penalty=2", "prior=sparse"]
    settings = [word for key in keys for word in ("--set", "spectrum." + key)]
    words = ["spectrum", "x.npy", "--samples", "rows", *settings, "-o", "x.h5", "--csv"]
    rows = csv_rows(abstrata(*words).stdout)
    with h5py.File("x.h5") as results:
        stored = {name: array[:] for name, array in results["data/x/spectrum"].items()}
    covariance = np.cov(x.T, bias=True)
    values, vectors = np.linalg.eigh(covariance)
    np.testing.assert_allclose(stored["eigenvalues"], values[::-1], atol=1e-9)
    np.testing.assert_allclose(
        abs(stored["components"] @ vectors[:, :-21:-1]), np.eye(20), atol=1e-8
    )
    projections = stored["components"][:2] @ (x - x.mean(0)).T
    np.testing.assert_allclose(stored["projections"], projections, atol=1e-4)
    t = stored["precision"]
    np.testing.assert_allclose(np.linalg.inv(t), covariance + 4 * t / len(x), atol=1e-8)
    assert np.sum(stored["prior_component"][:4] ** 2) > 0.9
    edge = np.mean(values) * (1 + np.sqrt(shape[1] / shape[0])) ** 2
    assert value(rows, "spectrum.edge") == pytest.approx(edge)
    assert value(rows, "spectrum.signals") == np.sum(values > edge)
    assert value(rows, "spectrum.significant") == 1
    assert value(rows, "spectrum.strength") == pytest.approx(4, abs=15 * np.sqrt(2 / len(x)))


def test_constant_and_heavy_columns_are_named():
    x = np.column_stack([spiked_rows(300, 6), np.full(300, 7.5)])
    np.savetxt("x.csv", x, delimiter=",", header="a,b,c,d,e,f,flat", comments="")
    text = abstrata("spectrum", "x.csv").stdout
    assert "Constant columns, left out: flat." in text
    assert "1 component above the threshold" in text
    assert "(+0.5" in text


def test_a_matrix_with_nothing_to_correlate_has_no_signal_and_one_row_is_refused():
    np.save("flat.npy", np.ones((5, 3)))
    rows = csv_rows(abstrata("spectrum", "flat.npy", "--csv").stdout)
    assert value(rows, "spectrum.significant") == 0
    assert value(rows, "spectrum.constant_columns") == 3
    np.save("row.npy", np.array([[0.5, 1.5]]))
    assert "at least 2 rows" in abstrata("spectrum", "row.npy", "--samples", "rows", code=2).stderr


def test_a_sweep_stores_theory_beside_measurements_and_is_the_same_on_two_ranks():
    Path("sweep.toml").write_text("""
        seeds = 2
        [sweep.small]
        columns = 60
        entries = 3
        draws = 20
        planted = "non-negative"
        s = 3
        r = [0.1, 0.5]
        estimators = ["plain", "highest-variance", "non-negative", "sparse", "large-entries",
                      "beta-1", "beta-infinity"]
    """)
    abstrata("run", "sweep.toml", "-o", "one.h5")
    abstrata("run", "sweep.toml", "-o", "two.h5", ranks=2)
    table = summary("one.h5", "--csv").stdout
    assert table == summary("two.h5", "--csv").stdout
    rows = csv_rows(table)

    def at(quantity, estimator):
        item = f"planted=non-negative estimator={estimator} s=3 r=0.1"
        return value(rows, "sweep." + quantity, seed=2, item=item)

    assert at("theory_top", "plain") == pytest.approx(4 * (1 + 0.1 / 3))
    assert at("theory_overlap", "sparse") == pytest.approx((1 - 0.1 / 9) / (1 + 0.1 / 3))
    assert at("overlap", "highest-variance") == pytest.approx(1 / 3)
    # They see the same samples, and differ only in that PCA centres them.
    assert at("overlap", "beta-infinity") == pytest.approx(at("overlap", "plain"), abs=0.002)
    assert at("overlap", "sparse") > at("overlap", "plain") > at("overlap", "beta-1") > 0.85
    assert "PCA finds it for r < 9" in summary("one.h5").stdout


def test_laplaces_posterior_is_scipys():
    rows = csv_rows(abstrata("rate", 241945, 493472, "--above", 0.5, "--csv").stdout)
    assert value(rows, "rate.above") == pytest.approx(1.14605849e-42, rel=1e-8, abs=0)
    interval = stats.beta(241946, 251528).interval(0.95)
    assert (value(rows, "rate.lower"), value(rows, "rate.upper")) == pytest.approx(interval)
    assert "10^-1501.752" in abstrata("rate", 1, 5000).stdout
    assert "cannot come from 3 trials" in abstrata("rate", 5, 3, code=2).stderr
    assert "below 1" in abstrata("rate", 1, 3, "--above", 50, code=2).stderr


@needs_test_data
def test_mnists_bulk_is_flagged_as_not_marchenko_pastur():
    images = TEST_DATA / "mnist" / "train-images-idx3-ubyte.gz"
    rows = csv_rows(abstrata("spectrum", images, "--csv").stdout)
    assert {row["flag"] for row in rows if row["quantity"] == "spectrum.strength"} == {
        "unidentified"
    }
