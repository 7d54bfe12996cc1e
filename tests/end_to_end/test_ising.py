"""abstrata ising, and Ising fits in a study."""

import itertools
import os
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import ROOT, abstrata, csv_rows, summary, value
from scipy.special import logsumexp
from stored import finished, has_checkpoint, start, wait_until, write_network_study


def save_clusters(rows, units, noise=0.2):
    random = np.random.default_rng(1)
    centres = random.random((5, units)) < 0.4
    bits = centres[random.integers(5, size=rows)] ^ (random.random((rows, units)) < noise)
    np.save("x.npy", bits)
    return bits.astype(float)


def ising(*settings, **options):
    words = [word for setting in settings for word in ("--set", setting)]
    return abstrata("ising", "x.npy", "--samples", "rows", "-o", "x.h5", "--csv", *words, **options)


def flags(rows):
    return {row["quantity"]: row["flag"] for row in rows if row["quantity"].startswith("ising.")}


@pytest.mark.parametrize(("convention", "off"), [("01", 0), ("pm", -1)])
def test_the_stored_model_has_the_datas_moments_and_the_reported_entropy(convention, off):
    bits = save_clusters(3000, 11)
    rows = csv_rows(ising("ising.prior=none").stdout)
    with h5py.File("x.h5") as results:
        stored = {name: array[:] for name, array in results["data/x/ising"].items()}
    states = np.array(list(itertools.product([0, 1], repeat=11)), float)
    s = np.where(states == 1, 1, off)
    couplings = stored[f"couplings_{convention}"]
    exponents = s @ stored[f"fields_{convention}"] + np.sum(s @ couplings * s, 1) / 2
    p = np.exp(exponents - logsumexp(exponents))
    np.testing.assert_allclose(states.T * p @ states, bits.T @ bits / 3000, atol=1e-6)
    assert value(rows, "ising.entropy") == pytest.approx(-p @ np.log2(p))
    assert value(rows, "ising.kl") == pytest.approx(-p @ np.log2(p) - value(rows, "entropy"), 1e-4)
    # The curvature of the whole likelihood gives the couplings' true errors.
    i, j = np.triu_indices(11, 1)
    spins = 2 * states - 1
    curvature = np.cov(np.c_[spins[:, i] * spins[:, j], spins].T, aweights=p, ddof=0)
    errors = np.sqrt(np.diag(np.linalg.inv(3000 * curvature))[: len(i)])
    np.testing.assert_allclose(stored["coupling_errors_pm"][i, j], 1.04 * errors, rtol=0.05)
    spread = np.sqrt(np.mean(stored["couplings_pm"][i, j] ** 2 - errors**2))
    assert value(rows, "ising.coupling_rms") == pytest.approx(spread, 0.02)
    triplets = (bits - bits.mean(0))[:, stored["triplet_units"]].prod(2).mean(0)
    np.testing.assert_allclose(stored["triplets_data"], triplets, atol=1e-12)
    active = np.bincount(states.sum(1).astype(int), p)
    np.testing.assert_allclose(stored["active_model"], active, atol=4 * 0.5 / np.sqrt(32768))
    assert "unconverged" not in flags(rows).values()


def test_the_stored_k_pairwise_model_has_the_datas_counts_and_the_reported_heat():
    bits = save_clusters(3000, 8, noise=0.35)
    rows = csv_rows(ising("ising.prior=none", "ising.k_pairwise=true").stdout)
    with h5py.File("x.h5") as results:
        fit, measured = results["data/x/k_pairwise_fit"], results["data/x/k_pairwise"]
        terms, by_count = fit["terms"][:], fit["count_terms"][:]
        stop = list(measured["temperatures"]).index(1)
        heat, error = measured["heat"][stop], measured["heat_errors"][stop]
    states = np.array(list(itertools.product([0, 1], repeat=8)))
    exponents = np.sum(states @ np.triu(terms) * states, 1) + by_count[states.sum(1)]
    p = np.exp(exponents - value(rows, "k_pairwise.log_z"))
    counts = np.bincount(bits.sum(1).astype(int)) / 3000
    np.testing.assert_allclose(np.bincount(states.sum(1), p)[2:7], counts[2:7], atol=1e-6)
    assert heat == pytest.approx(np.cov(exponents, aweights=p, ddof=0), abs=4 * error)
    assert value(rows, "k_pairwise.entropy") < value(rows, "ising.entropy")


@pytest.mark.parametrize(("model", "units"), [("ising", 6), ("k-pairwise", 6), ("ising", 28)])
def test_sample_draws_from_a_fit_and_scores_new_rows(model, units):
    bits = save_clusters(2000, units, noise=0.3)
    counts = model == "k-pairwise"
    rows = csv_rows(ising(f"ising.k_pairwise={str(counts).lower()}", "ising.held_out=false").stdout)
    choice = ["--model", model] if counts else []
    abstrata("sample", "x.h5", *choice, "--count", 20000)
    drawn = np.load("samples.npy").astype(float)
    # A sampled fit is itself good to about half a standard error of the data.
    np.testing.assert_allclose(drawn.T @ drawn / 20000, bits.T @ bits / 2000, atol=0.02)
    abstrata("sample", "x.h5", *choice, "--rows", "x.npy")
    expected = value(rows, model.replace("-", "_") + ".cross_entropy")
    assert -np.load("scores.npy").mean() / np.log(2) == pytest.approx(expected)
    np.save("narrow.npy", bits[:, 1:])
    assert "columns" in abstrata("sample", "x.h5", "--rows", "narrow.npy", code=2).stderr


def test_random_sets_of_each_size_are_fitted_and_drawn():
    bits = save_clusters(2000, 9)
    rows = csv_rows(ising("ising.sizes=[2, 9]", "ising.sets=3", "ising.prior=none").stdout)
    found = {r["item"]: float(r["value"]) for r in rows if r["quantity"] == "ising_sizes.entropy"}
    with h5py.File("x.h5") as results:
        pairs = results["data/x/ising_sizes/2/units"][:]
    shares = [np.unique(bits[:, pair], axis=0, return_counts=True)[1] / 2000 for pair in pairs]
    assert found["2"] == pytest.approx(np.mean([-p @ np.log2(p) for p in shares]))
    assert found["9"] == pytest.approx(value(rows, "ising.entropy"))
    summary("x.h5", "--report", "report")
    assert list(Path("report").rglob("ising-sizes*.svg"))


def test_the_held_out_rows_are_those_of_the_other_models():
    # One unit has no couplings, so only other rows could make the scores differ.
    save_clusters(5000, 1)
    rows = csv_rows(ising("analysis.run=['hfm', 'ising']").stdout)
    assert value(rows, "ising.held_out") == pytest.approx(value(rows, "independent.held_out"), 1e-4)


def test_only_what_rests_on_the_entropy_is_flagged_undersampled():
    save_clusters(1000, 28)
    found = flags(csv_rows(ising("ising.subsets=5").stdout))
    assert {name: flag for name, flag in found.items() if flag} == dict.fromkeys(
        ["ising.kl", "ising.kl_floor", "ising.excess", "ising.kl_shared"], "undersampled"
    )


def test_every_number_of_a_fit_cut_short_is_flagged():
    save_clusters(4000, 28)
    found = flags(csv_rows(ising("ising.budget=0", "ising.subsets=5").stdout))
    others = {name for name, flag in found.items() if flag != "unconverged"}
    assert others == {"ising.subset_kl", "ising.triplet_rms"}
    assert "unconverged" in summary("x.h5").stdout


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (4, 3), (50, 2)])
def test_the_smallest_inputs_give_finite_numbers(shape):
    save_clusters(*shape)
    rows = csv_rows(ising().stdout)
    assert all(np.isfinite(float(row["value"])) for row in rows)
    assert ("ising.held_out" in flags(rows)) == (shape[0] >= 5)


def test_a_fit_too_large_for_memory_is_refused_before_any_work():
    np.save("x.npy", np.eye(4, 200000, dtype=bool))
    assert "memory" in ising(code=2).stderr
    assert not Path("x.h5").exists()


@pytest.mark.parametrize("setting", ["prior=0", "prior=weak", "budget=-1", "subsets=1", "sizes=4"])
def test_bad_options_are_refused_by_name(setting):
    save_clusters(20, 3)
    assert "ising." + setting.split("=")[0] in ising("ising." + setting, code=2).stderr


def test_a_study_fits_only_the_layers_and_seeds_that_it_lists():
    write_network_study(more="[analysis]\nrun = ['ising']\n[ising]\nlayers = [2]\nseeds = [1]\n")
    abstrata("run", "study.toml")
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    assert [(r["seed"], r["layer"]) for r in rows if r["quantity"] == "ising.kl"] == [("1", "2")]


def test_a_fit_stopped_and_resumed_has_the_same_bytes():
    save_clusters(20000, 30)
    Path("study.toml").write_text(
        "network.layers = []\nanalysis.run = ['ising']\ndata.x.source = 'x.npy'"
    )
    abstrata("run", "study.toml", "-o", "whole.h5", "--threads", 1)
    job = start("abstrata", "--threads", 1, "--checkpoint-every", "0.1")
    wait_until(has_checkpoint)
    job.send_signal(signal.SIGTERM)
    assert job.wait() == 75
    abstrata("run", "study.toml", "--threads", 1)
    assert finished() == finished("whole.h5")


@pytest.mark.skipif("ABSTRATA_TEST_DATA" not in os.environ, reason="needs the public data")
def test_the_retina_study_plans_both_models_of_all_cells():
    source = Path(os.environ["ABSTRATA_TEST_DATA"], "recordings/bint_fishmovie32_100.mat")
    words = [ROOT / "jobs/retina.toml", "--set", f"data.retina.source={source}", "--dry-run"]
    planned = abstrata("run", *words)
    assert "k_pairwise" in planned.stdout
    assert "160" in planned.stdout + planned.stderr
