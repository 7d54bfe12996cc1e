"""Training, variants, likelihood, plasticity and sampling, checked with NumPy from the file."""

import itertools
import struct
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import abstrata, csv_rows, summary, value, write_idx, write_images
from scipy.special import entr, expit, logsumexp
from stored import finished, records, scalar

STUDY = """
seeds = 2
[data.a]
source = "a.idx"
test = "test.idx"
[data.b]
source = "b.idx"
[network]
layers = [24, 8]
[training]
method = "cd"
epochs = 30
rate = 0.1
[analysis]
run = []
"""
FIRST = "/networks/a/base/seed_1/layer_1"
SECOND = "/networks/a/base/seed_1/layer_2"


@pytest.fixture
def rows():
    """Writes the study and its data, and gives the training and test rows of `a`."""
    bits, _ = write_images("a.idx", rows=400)
    write_idx("a.idx", 255 * bits[:300].reshape(-1, 6, 6))
    write_idx("test.idx", 255 * bits[300:].reshape(-1, 6, 6))
    write_images("b.idx", seed=2)
    Path("study.toml").write_text(STUDY)
    return bits[:300], bits[300:]


def run_study(*changes, code=0, more=(), **options):
    sets = [word for change in changes for word in ("--set", change)]
    return abstrata("run", "study.toml", *sets, *more, code=code, **options)


def array(group, name):
    with h5py.File("study.h5") as file:
        return file[group][name][:]


def machine(group):
    return [array(group, name).astype(float) for name in ("weights", "visible_bias", "hidden_bias")]


def states(group):
    return np.unpackbits(array(group, "states"), axis=1, count=len(array(group, "hidden_bias")))


def log_weights(rows, weights, own_bias, other_bias):
    return rows @ own_bias + np.logaddexp(0, rows @ weights + other_bias).sum(axis=1)


def exact_likelihood(group, rows):
    weights, visible, hidden = machine(group)
    every = np.array(list(itertools.product((0, 1), repeat=len(hidden))))
    log_z = logsumexp(log_weights(every, weights.T, hidden, visible))
    return log_weights(rows, weights, visible, hidden).mean() - log_z


def expect_drawn_from(bits, probabilities):
    """Draws fall on the likelier side as often as they should, which unrelated bits do not."""
    chance = np.maximum(probabilities, 1 - probabilities)
    hits = (bits == (probabilities > 0.5)).sum()
    assert abs(hits - chance.sum()) < 4 * np.sqrt((chance * (1 - chance)).sum())


def read_png(path):
    content = Path(path).read_bytes()
    assert content[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, place = {}, 8
    while place < len(content):
        (size,) = struct.unpack_from(">I", content, place)
        body = content[place + 4 : place + 8 + size]
        assert struct.unpack_from(">I", content, place + 8 + size) == (zlib.crc32(body),)
        chunks[body[:4]] = body[4:]
        place += 12 + size
    width, height = struct.unpack_from(">II", chunks[b"IHDR"])
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, width + 1)
    return lines[:, 1:]


def test_each_layer_holds_draws_from_the_one_below_and_their_noise(rows):
    run_study()
    for group, below in ((FIRST, rows[0]), (SECOND, states(FIRST))):
        weights, _, bias = machine(group)
        p = expit(below @ weights + bias)
        expect_drawn_from(states(group), p)
        noise = (entr(p) + entr(1 - p)).sum(axis=1).mean() / np.log(2)
        assert scalar(group, "noise") == pytest.approx(noise, abs=0.01)
        assert array(group, "activity") == pytest.approx(p.mean(axis=0), abs=1e-3)
        assert array(group, "curve_epochs")[[0, -1]].tolist() == [0, 30]
        assert array(group, "curve_weight_rms")[-1] == pytest.approx(np.sqrt((weights**2).mean()))
    curve = array(FIRST, "curve_reconstruction")
    assert curve[-1] < 0.7 * curve[0]


def test_seeds_and_layers_start_from_different_weights(rows):
    run_study("training.epochs=0", "network.layers=[36,36]")
    groups = [group for group in records() if group.endswith(("layer_1", "layer_2"))]
    weights = np.array([array(group, "weights").ravel() for group in groups])
    assert len(weights) == 8
    assert weights.std() == pytest.approx(0.01, rel=0.03)
    assert np.abs(np.corrcoef(weights) - np.eye(8)).max() < 4 / 36


def test_the_bits_depend_on_neither_ranks_nor_threads_nor_instruction_set(rows):
    changes = ("network.layers=[600,300,8]", "training.epochs=1", "seeds=1")
    run_study(*changes, more=("--threads", "1"))
    run_study(*changes, more=("--threads", "2", "-o", "threads.h5"))
    run_study(*changes, more=("-o", "ranks.h5"), ranks=3, env={"ABSTRATA_SIMD": "avx2"})
    assert finished() == finished("threads.h5") == finished("ranks.h5")


def test_variants_share_the_layers_that_they_do_not_change(rows):
    run_study("variant.deeper.network.layers=[24,5,3]", "variant.pcd.training.method=pcd")
    with h5py.File("study.h5") as file:
        deeper, pcd = (file[FIRST.replace("base", name)]["weights"] for name in ("deeper", "pcd"))
        assert deeper == file[FIRST]["weights"]  # The very same dataset.
        assert not np.array_equal(pcd[:], deeper[:])
    table = csv_rows(summary("study.h5", "--csv").stdout)
    assert value(table, "noise", data="b", variant="deeper", seed=2, layer=3, width=3) > 0


def test_units_that_a_high_rate_leaves_stuck_are_counted_and_warned_of(rows):
    run_study("training.rate=20", "seeds=1")
    weights, _, bias = machine(FIRST)
    activity = expit(rows[0] @ weights + bias).mean(axis=0)
    assert scalar(FIRST, "training.dead") == (activity < 1e-3).mean() > 0.1
    assert scalar(FIRST, "training.saturated") == (activity > 1 - 1e-3).mean()
    assert "dead" in summary("study.h5").stdout


def test_the_exact_likelihood_is_that_of_the_stored_weights(rows):
    run_study("analysis.run=likelihood", "network.layers=[12,8]", "likelihood.seeds=1")
    for quantity, group, data in (
        ("train", FIRST, rows[0]),
        ("test", FIRST, rows[1]),
        ("train", SECOND, states(FIRST)),
    ):
        found = scalar(f"{group}/likelihood", f"likelihood.{quantity}")
        assert found == pytest.approx(exact_likelihood(group, data), abs=1e-4)
    weights, _, bias = machine(FIRST)
    p = np.tile(expit(rows[1] @ weights + bias), (50, 1))
    passed_up = np.random.default_rng(1).random(p.shape) < p
    found = scalar(f"{SECOND}/likelihood", "likelihood.test")
    assert found == pytest.approx(exact_likelihood(SECOND, passed_up), abs=0.6)
    _, visible, _ = machine(FIRST)
    below = np.tile(rows[1], (50, 1))
    down = log_weights(passed_up, weights.T, bias, visible)
    bound = (
        exact_likelihood(SECOND, passed_up)
        + (log_weights(below, weights, visible, bias) - down).mean()
    )
    assert scalar(f"{SECOND}/likelihood", "likelihood.network_test") == pytest.approx(
        bound, abs=0.4
    )
    assert not any("seed_2" in group and "likelihood" in group for group in records())


@pytest.mark.parametrize(("steps", "flag"), [(3000, ""), (1, "unconverged")])
def test_annealing_is_flagged_where_its_interval_is_wide(rows, steps, flag):
    run_study("analysis.run=likelihood", f"likelihood.steps={steps}", "training.method=pcd")
    table = csv_rows(summary("study.h5", "--csv").stdout)
    found = [row for row in table if row["quantity"] == "likelihood.train" and row["layer"] == "1"]
    assert len(found) == 4
    assert flag in {row["flag"] for row in found}
    for row in found:
        group = f"/networks/{row['data']}/base/seed_{row['seed']}/layer_1/likelihood"
        width = scalar(group, "likelihood.below") + scalar(group, "likelihood.above")
        assert width >= 4 * float(row["error"]) > 0
        assert row["flag"] == (flag if width > 1.5 else "")


@pytest.mark.parametrize("start", ["trained", "initial"])
def test_plasticity_compares_the_retrained_weights_with_the_first(rows, start):
    pairs = 'analysis.plasticity=[["a","b"]]'
    run_study(pairs, f"plasticity.start={start}")
    for group, other in itertools.product((FIRST, SECOND), ("a>b", "a>a")):
        retrained = group.replace("/a/", f"/{other}/")
        before, after = machine(group)[0].ravel(), machine(retrained)[0].ravel()
        size, change = np.linalg.norm(before), np.linalg.norm(after - before)
        assert change > 0
        assert [
            scalar(retrained, f"plasticity.{name}") for name in ("rms", "relative", "cosine")
        ] == (
            pytest.approx(
                [
                    change / len(before) ** 0.5,
                    change / size,
                    before @ after / size / np.linalg.norm(after),
                ]
            )
        )
    weights, _, bias = machine(FIRST.replace("/a/", "/a>b/"))
    second_data, _ = write_images("b.idx", seed=2)
    expect_drawn_from(states(FIRST.replace("/a/", "/a>b/")), expit(second_data @ weights + bias))


def test_retraining_can_start_from_the_very_same_initial_weights(rows):
    changes = ("plasticity.start=initial", "plasticity.layers=1", "plasticity.control=false")
    run_study('analysis.plasticity=[["a","b"]]', "training.epochs=0", "seeds=1", *changes)
    (retrained,) = (group for group in records() if ">" in group)
    assert scalar(retrained, "plasticity.rms") == 0


def test_a_data_set_can_serve_for_retraining_alone(rows):
    pairs = 'analysis.plasticity=[["a","b"]]'
    run_study(pairs, "network.data=a")
    fewer = finished()
    assert not any("/networks/b/" in group for group in fewer)
    assert FIRST.replace("/a/", "/a>b/") in fewer
    run_study(pairs, more=("-o", "all.h5"))
    assert fewer.items() < finished("all.h5").items()

    assert "'a' has no network" in run_study(pairs, "network.data=b", code=2).stderr
    write_idx("b.idx", np.arange(360).reshape(10, 6, 6))
    refusal = run_study(pairs, "network.data=a", "data.b.threshold=none", code=2)
    assert "[data.b] is not binary" in refusal.stderr


def test_generated_rows_resemble_the_data_and_are_on_the_sheet(rows):
    run_study("training.epochs=200", "training.method=pcd", "training.rate=0.05", "seeds=1")
    abstrata("sample", "study.h5", "--count", 1900, "-o", "drawn")
    drawn = np.load("drawn.npy")
    stored = np.unpackbits(array(f"{SECOND}/samples", "bits"), axis=1, count=36)
    _, labels = write_images("again.idx", rows=400)
    patterns = np.array([rows[0][labels[:300] == label].mean(axis=0) > 0.5 for label in range(4)])
    for made in (drawn, stored):
        # The data lies 0.1 from its patterns, and independent columns 0.3.
        assert (made[:, None] != patterns).mean(axis=2).min(axis=1).mean() < 0.15
    sheet = read_png("drawn.png")
    assert sheet.shape == (141, 141)
    shades = sheet[1:, 1:].reshape(20, 7, 20, 7)[:, :6, :, :6].transpose(0, 2, 1, 3)
    expect_drawn_from(drawn[:400], shades.reshape(400, 36) / 255)


def test_new_rows_are_run_up_through_every_layer(rows):
    run_study()
    abstrata("sample", "study.h5", "--seed", 2, "--rows", "test.idx")
    below = rows[1]
    for layer in (1, 2):
        weights, _, bias = machine(f"/networks/a/base/seed_2/layer_{layer}")
        found = np.load(f"states_layer_{layer}.npy")
        expect_drawn_from(found, expit(below @ weights + bias))
        below = found

    np.save("narrow.npy", rows[1][:, :30])
    for words, message in (
        (("--rows", "narrow.npy"), "has 30 columns, and the network takes 36"),
        (("--data", "c"), "Choose from: a, b"),
        (("-o", "folder/"), "the start of a file name"),
        (("--layer", 8), "not its width"),
    ):
        assert message in abstrata("sample", "study.h5", *words, code=2).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("variant.base.training.rate=1", "Choose another name"),
        ("variant.x.training.rates=1", "rate"),
        ("network.layers=[8,0]", "network.layers"),
        ("data.b.threshold=none", "threshold"),
        ('analysis.plasticity=[["a"]]', "give pairs"),
        ('analysis.plasticity=[["a","c"]]', "there is no [data.c]"),
    ],
)
def test_a_study_that_cannot_be_trained_is_refused(rows, change, message):
    write_idx("b.idx", np.arange(360).reshape(10, 6, 6))
    assert message in run_study(change, code=2).stderr
    assert not Path("study.h5").exists()


def by_default():
    Path("study.toml").write_text(STUDY.replace('method = "cd"\n', "").replace("rate = 0.1\n", ""))


def test_test_rows_can_be_added_to_trained_networks_as_the_refusal_says(rows):
    by_default()
    study = Path("study.toml")
    study.write_text(study.read_text().replace('test = "test.idx"\n', ""))
    changes = ("network.layers=[12,8]", "seeds=1", "network.data=a")
    run_study(*changes)
    before = records()[SECOND]["seconds"]
    changes += ("data.a.test=test.idx", "analysis.run=likelihood")
    assert "add test_curve = false" in run_study(*changes, code=2).stderr
    run_study(*changes, "training.test_curve=false")
    assert records()[SECOND]["seconds"] == before
    found = scalar(f"{FIRST}/likelihood", "likelihood.test")
    assert found == pytest.approx(exact_likelihood(FIRST, rows[1]), abs=1e-3)


def test_the_default_method_keeps_count_of_the_likelihood_in_every_layer(rows):
    by_default()
    changes = ("network.layers=[12,8]", "training.epochs=200", "seeds=1", "network.data=a")
    run_study(*changes)
    passed_up = np.unpackbits(array(FIRST, "test_states"), axis=1, count=12)
    weights, _, bias = machine(FIRST)
    expect_drawn_from(passed_up, expit(rows[1] @ weights + bias))
    for group, train, test in ((FIRST, *rows), (SECOND, states(FIRST), passed_up)):
        for name, scored in (("train", train), ("test", test)):
            found = array(group, f"curve_{name}")[-1]
            assert found == scalar(group, f"training.{name}")
            assert found == pytest.approx(exact_likelihood(group, scored), abs=0.3)
    assert array(FIRST, "curve_test")[-1] > array(FIRST, "curve_test")[0] + 5
    run_study(*changes, more=("-o", "ranks.h5"), ranks=2, env={"ABSTRATA_SIMD": "avx2"})
    assert finished() == finished("ranks.h5")
    assert 'method = "cd"' in run_study("training.rate=0.1", code=2).stderr


def test_the_default_method_starts_a_retraining_where_it_is_told(rows):
    by_default()
    changes = ("training.epochs=0", "seeds=1", "network.layers=[8,4]", "plasticity.start=initial")
    run_study('analysis.plasticity=[["a","b"]]', *changes)
    for group in (FIRST, SECOND):
        assert scalar(group.replace("/a/", "/a>b/"), "plasticity.rms") == 0
