"""The HFM and breadth tasks, and verdicts on layers whose widths alone would fake the claims."""

import io
import re
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from programs import abstrata, csv_rows, summary, value, write_images
from scipy import stats

WIDTHS = [500, 250, 120, 60, 30, 25, 20, 15, 10, 5]

BREADTH_STUDY = """
seeds = 3
data.few = { source = "images.idx", rows = 8000 }
data.other = { source = "other.idx" }
data.both = { union = ["few", "other"] }
network.layers = [8, 3, 3, 3]
training.method = "cd"
training.epochs = 1
"""


@pytest.mark.parametrize("gauge", ["search", "mode", "none"])
def test_the_stored_gauge_and_model_give_back_the_divergence(gauge):
    bits, _ = write_images("images.idx", side=4)
    np.save("bits.npy", bits)
    output = abstrata("hfm", "bits.npy", "--csv", "-o", "bits.h5", "--set", f"hfm.gauge={gauge}")
    with h5py.File("bits.h5") as file:
        (group,) = (name for name in file["tasks/group"].asstr()[:] if name.endswith("/hfm"))
        stored = {name: array[:] for name, array in file[group].items()}
    features = (bits != stored["absent"])[:, stored["order"]]
    levels = (features * np.arange(1, 17)).max(axis=1)
    assert (np.bincount(levels, minlength=17) == stored["level_counts"]).all()
    assert (features == bits).all() == (gauge == "none")

    model = stored["level_probabilities"][levels] / 2.0 ** np.maximum(levels - 1, 0)
    _, state, counts = np.unique(bits, axis=0, return_inverse=True, return_counts=True)
    kl = np.log2(counts[state] / len(bits) / model).mean()
    rows = csv_rows(output.stdout)
    assert value(rows, "hfm.kl") == pytest.approx(kl) == stored["kl_by_k"][0]
    assert value(rows, "unseen") == (counts == 1).sum() / len(bits) > 0.25
    flags = {row["quantity"]: row["flag"] for row in rows}
    assert (flags["hfm.kl"], flags["hfm.held_out"]) == ("undersampled", "")


def write_breadth_study():
    # Enough rows that counting the states of three units is not biased.
    write_images("images.idx", rows=9000)
    write_images("other.idx", rows=9000, seed=2)
    Path("study.toml").write_text(BREADTH_STUDY)


def test_breadth_can_be_added_to_a_finished_study():
    write_breadth_study()
    abstrata("run", "study.toml", "--threads", 1)
    abstrata("run", "study.toml", "--threads", 1, "--set", "analysis.breadth=['few','both']")
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    found = {(r["data"], r["item"], r["layer"]) for r in rows if r["quantity"] == "breadth.kl"}
    pairs = [("few", "8000"), ("both", "8000"), ("other", "9000"), ("both", "9000")]
    assert found == {(*pair, layer) for pair in pairs for layer in "1234"}
    place = {"data": "few", "seed": 1, "layer": 4}
    assert value(rows, "breadth.kl", **place) == value(rows, "hfm.kl", **place)
    text = summary("study.h5", "--all").stdout
    assert "both against few: " in text and "both against other: " in text
    assert len(re.findall(r"control, at equal row counts: [+-]", text)) == 2


@pytest.mark.parametrize(
    ("breadth", "problem"),
    [
        ("['few','boht']", "Did you mean 'both'?"),
        ("['few','few']", "twice"),
        ("['few']", "at least two"),
        ("['both','few']", "narrow to wide"),
    ],
)
def test_a_breadth_that_compares_nothing_sensible_is_refused(breadth, problem):
    write_breadth_study()
    refusal = abstrata("run", "study.toml", "--set", f"analysis.breadth={breadth}", code=2)
    assert "analysis.breadth" in refusal.stderr and problem in refusal.stderr


def write_stack(kind, seed, rows):
    random = np.random.default_rng(seed)
    for width in WIDTHS:
        packed = np.frombuffer(random.bytes(rows * width // 8), np.uint8)
        bits = np.unpackbits(packed).reshape(rows, width)
        if kind == "parity":
            bits[:, 4::5] = bits[:, 0::5] ^ bits[:, 1::5] ^ bits[:, 2::5] ^ bits[:, 3::5]
        np.save(f"{seed}_{width}.npy", bits.view(bool))


@pytest.mark.parametrize(
    ("kind", "rows", "measure", "sign"),
    [
        ("coins", 60000, "hfm.kl", -1),
        ("parity", 60000, "ising.excess", 1),
        ("parity", 120000, "ising.excess", 1),
    ],
)
def test_layers_that_differ_only_in_width_never_make_a_claim_hold(kind, rows, measure, sign):
    for seed in (1, 2, 3):
        write_stack(kind, seed, rows)
    # Wider layers are undersampled, so their Ising fits could not enter a verdict.
    Path("study.toml").write_text(f"""
        seeds = 3
        layers.fake.files = {[f"{{seed}}_{width}.npy" for width in WIDTHS]}
        analysis.run = ["hfm", "ising"]
        ising.layers = [7, 8, 9, 10]
    """)
    abstrata("run", "study.toml", "--threads", 1)
    for path in Path().glob("*.npy"):
        path.unlink()
    text = summary("study.h5", "--all").stdout
    rulings = dict(re.findall(r"Claim (\w+)\..*?fake: (.*?)\.\n", text, re.DOTALL))
    assert set(rulings) == {"1", "1b", "3", "5"}
    assert "holds" not in rulings.values()
    # Yet width alone moves the claim's measure the claimed way, over all layers.
    table = pd.read_csv(io.StringIO(summary("study.h5", "--csv").stdout))
    by_seed = table[table.quantity == measure].groupby("seed")
    slopes = [np.polyfit(part.layer, part.value / part.width, 1)[0] for _, part in by_seed]
    assert len(slopes) == 3
    assert sign * np.mean(slopes) > stats.t.ppf(0.975, 2) * stats.sem(slopes)
