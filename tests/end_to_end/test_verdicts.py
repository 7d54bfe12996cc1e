"""Verdicts on stacks whose structure is planted, and the controls of trained networks."""

import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import abstrata, csv_rows, summary, value, write_images
from scipy.optimize import linear_sum_assignment
from stored import write_network_study


def noisy_parities(random, rows, width, noise):
    """Blocks of three bits whose third is the parity of the others, but for this share of rows."""
    bits = random.random((rows, width // 3, 3)) < 0.5
    bits[..., 2] = bits[..., 0] ^ bits[..., 1] ^ (random.random(bits.shape[:2]) < noise)
    return bits.reshape(rows, width)[:, random.permutation(width)]


def mixtures(random, rows, width, noise):
    """Blocks of nine bits, each a noisy copy of one of three patterns."""
    patterns = np.repeat(np.eye(3, dtype=bool), 3, axis=1)
    bits = patterns[random.integers(3, size=(rows, width // 9))].reshape(rows, width)
    return bits ^ (random.random(bits.shape) < noise)


def parities_beside_pairs(random, rows, width, noise):
    """A third of the bits are coupled in pairs, and the KL beyond pairs is 2/9 (1 - H(noise))."""
    first = random.random((rows, width // 9, 1)) < 0.5
    copies = first ^ (random.random((rows, width // 9, 3)) < 0.05)
    return np.hstack(
        [noisy_parities(random, rows, width // 3 * 2, noise), copies.reshape(rows, -1)]
    )


def rulings_on_stack(source, noises, rows, widths=(36, 18, 9)):
    """By claim, for a stack with its own files for each of three seeds."""
    random = np.random.default_rng(1)
    for seed in range(1, 4):
        for width, noise in zip(widths, noises, strict=True):
            np.save(f"{seed}_{width}.npy", source(random, rows, width, noise))
    files = [f"{{seed}}_{width}.npy" for width in widths]
    Path("study.toml").write_text(f"seeds = 3\nlayers.a.files = {files}\nanalysis.run = 'models'")
    abstrata("run", "study.toml", "--threads=1")
    text = " ".join(summary("study.h5", "--all").stdout.split())
    return dict(re.findall(r"Claim (\w+)\. [^:]*a: (.*?)\. (?:slope|change)", text))


@pytest.mark.parametrize(("source", "rows"), [(noisy_parities, 3000), (mixtures, 2000)])
def test_the_same_structure_at_every_width_gets_no_trend(source, rows):
    rulings = rulings_on_stack(source, [0.1] * 3, rows)
    assert rulings["1"].startswith("undecided") and rulings["3"].startswith("undecided"), rulings


@pytest.mark.parametrize(("step", "ruling"), [(1, "holds"), (-1, "does not hold")])
def test_a_planted_trend_is_found(step, ruling):
    assert rulings_on_stack(parities_beside_pairs, [0.4, 0.12, 0.01][::step], 4000)["3"] == ruling


@pytest.mark.parametrize(
    ("source", "noises", "ruling"),
    [
        (noisy_parities, [0.1] * 3, "undecided"),
        (parities_beside_pairs, [0.01, 0.12, 0.4], "does not hold"),
    ],
)
def test_structure_is_seen_in_wide_layers_too(source, noises, ruling):
    assert rulings_on_stack(source, noises, 3000, (144, 72, 36))["3"].startswith(ruling)


def test_controls_can_be_limited_and_grown_and_a_layer_between_others_can_be_added():
    more = "[analysis]\nrun = 'models'\n[models]\nlayers = [1, 3]\n[controls]\nseeds = [1]"
    write_network_study(seeds=2, layers=(12, 8, 4), more=more)

    def tiled_nulls():
        rows = csv_rows(summary("study.h5", "--csv").stdout)
        return {(r["seed"], r["layer"], r["width"]) for r in rows if r["variant"] == "base>tiled"}

    abstrata("run", "study.toml")
    assert tiled_nulls() == {("1", "3", "12")}
    abstrata("run", "study.toml", "--set=models.layers=[1,2,3]", "--set=controls.seeds=[1,2]")
    assert tiled_nulls() == {(seed, *null) for seed in "12" for null in (("2", "16"), ("3", "8"))}


def test_the_nulls_of_a_network_have_what_defines_them():
    more = '[analysis]\nrun = ["models"]\n[controls]\nrun = ["tiled", "untrained", "pairwise"]'
    write_network_study(seeds=1, epochs=100, layers=(12, 5), rows=2000, more=more)
    abstrata("run", "study.toml")
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    for layer in (1, 2):
        noise = value(rows, "noise", layer=layer)
        assert value(rows, "null.noise", layer=layer) == pytest.approx(noise, abs=0.02)
    tiled = value(rows, "models.independent", variant="base>tiled", layer=2, width=15)
    own = value(rows, "models.independent", variant="base", layer=2)
    assert tiled == pytest.approx(3 * own, rel=0.02)
    real, null = (
        {row["quantity"]: row for row in rows if (row["variant"], row["layer"]) == (variant, "1")}
        for variant in ("base", "base>pairwise")
    )
    for quantity in ("models.independent", "models.ising"):
        error = np.hypot(float(real[quantity]["error"]), float(null[quantity]["error"]))
        assert abs(float(real[quantity]["value"]) - float(null[quantity]["value"])) < 3 * error
    beyond_pairs = null["ising.kl_lower"]  # It has no error where no model beats the pairwise one.
    assert float(beyond_pairs["value"]) <= 3 * float(beyond_pairs["error"] or 0)


def test_plasticity_is_controlled_by_frozen_layers_and_by_another_seed():
    write_images("other.idx", seed=2)
    more = "[data.b]\nsource = 'other.idx'\n[analysis]\nplasticity = [['a', 'b']]\n"
    write_network_study(more=more + "[controls]\nrun = 'frozen'", epochs=30)
    abstrata("run", "study.toml")
    rows = csv_rows(summary("study.h5", "--csv").stdout)

    def change(variant, layer):
        return value(rows, "plasticity.rms", data="a>b", variant=variant, seed=1, layer=layer)

    assert change("base>frozen", 1) == change("base", 1)  # Nothing lies below it.
    assert change("base>frozen", 2) != change("base", 2)
    with h5py.File("study.h5") as file:
        first, second = (file[f"networks/a/base/seed_{seed}/layer_1"] for seed in (1, 2))
        states = [np.unpackbits(layer["states"][:], 1, 12) for layer in (second, first)]
        correlations = np.corrcoef(*states, rowvar=False)[:12, 12:]
        own, other = linear_sum_assignment(np.abs(correlations), maximize=True)
        matched = first["weights"][:][:, other] * np.sign(correlations[own, other])
        distance = np.linalg.norm(matched - second["weights"]) / np.linalg.norm(second["weights"])
    assert value(rows, "unrelated.relative", seed=2, layer=1) == pytest.approx(distance, rel=1e-5)
