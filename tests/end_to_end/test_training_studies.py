"""Grids, chosen epochs, stages of training, and weights that were trained elsewhere."""

import gzip
import itertools
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import tomllib
from programs import ROOT, abstrata, csv_rows, summary, value, write_images
from scipy.special import expit, logsumexp
from stored import finished, records

STUDY = """
data.a.source = "images.idx"
network.layers = [8, 4]
training = { method = "cd", epochs = 6, steps = 2, rate = 0.1 }
analysis.run = ["likelihood"]
samples.count = 0
"""


@pytest.fixture
def bits():
    Path("study.toml").write_text(STUDY)
    return write_images("images.idx", rows=120)[0]


def study(*changes, output="study.h5", **options):
    changes = [f"--set={change}" for change in changes]
    return abstrata("run", "study.toml", "--threads=1", "-o", output, *changes, **options)


def refusal(*changes):
    return study(*changes, code=2).stderr


def stored(variant, layer, name="weights", path="study.h5", seed=1):
    with h5py.File(path) as file:
        return file[f"networks/a/{variant}/seed_{seed}/layer_{layer}/{name}"][:]


def parameters(variant, layer):
    return [stored(variant, layer, name) for name in ("weights", "visible_bias", "hidden_bias")]


def timings(path="study.h5"):
    """A task that is computed again takes another time."""
    return {float(record["seconds"]) for record in records(path).values()}


def exact_likelihood(rows, weights, visible, hidden):
    states = np.array(list(itertools.product([0, 1], repeat=len(hidden))))
    log_z = logsumexp(states @ hidden + np.logaddexp(0, states @ weights.T + visible).sum(axis=1))
    return np.mean(rows @ visible + np.logaddexp(0, rows @ weights + hidden).sum(axis=1)) - log_z


def table_columns(text, *headings):
    """The first cells of each row of layer 1, in the table that starts with these headings."""
    rows = [line.split()[: len(headings)] for line in text.splitlines()]
    return [row[1:] for row in rows[rows.index(list(headings)) :] if row[:1] == ["1"]]


def test_a_value_grows_into_a_grid_without_training_again(bits):
    study("likelihood.variants=base")
    before, weights = timings(), stored("base", 2)
    study(
        "training.rate=[0.25, 0.1]",
        "training.steps=[10, 2]",
        "likelihood.variants=base",
        "variant.hand.training={rate = 0.25, steps = 10}",
    )
    assert before <= timings()
    assert np.array_equal(stored("base:rate=0.1,steps=2", 2), weights)
    assert sum(group.endswith("/layer_1") for group in records()) == 4
    assert np.array_equal(stored("hand", 1), stored("base:rate=0.25,steps=10", 1))
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    assert len({row["variant"] for row in rows if row["quantity"] == "likelihood.train"}) == 4


def test_a_default_grows_into_a_grid_that_spells_it_out(bits):
    Path("study.toml").write_text('data.a.source = "images.idx"\nnetwork.layers = [4]')
    study("training.epochs=2")
    before = timings()
    with h5py.File("study.h5") as file:
        steps = tomllib.loads(file["study/resolved"][()].decode())["training"]["steps"]
    study("training.epochs=2", f"training.steps={[steps, steps + 1]}")
    assert before < timings()


def test_the_summary_has_a_column_for_each_listed_key_in_the_order_of_the_numbers(bits):
    study("training.steps=[10, 2]", "network.layers=[[12], [5]]")
    assert table_columns(summary("study.h5").stdout, "layer", "layers", "steps") == [
        ["5", "2"],
        ["5", "10"],
        ["12", "2"],
        ["12", "10"],
    ]


def test_the_recorded_study_of_a_grid_runs_as_the_same_study(bits):
    study("training.rate=[0.25, 0.1]", "variant.p.training.method=pcd")
    before = timings()
    with h5py.File("study.h5") as file:
        Path("study.toml").write_bytes(file["study/resolved"][()])
    study()
    assert timings() == before


def test_chosen_epochs_lie_on_the_path_of_a_finished_training_and_leave_it_alone(bits):
    study("training.final_rate=0.01", "training.method=pcd")
    before, times = finished(), timings()
    for epochs in ([3], [0, 1, 3, 6]):
        study("training.final_rate=0.01", "training.method=pcd", f"trajectory.epochs={epochs}")
    assert before.items() <= finished().items() and times <= timings()
    for layer, epoch in itertools.product([1, 2], [0, 1, 3]):
        weights = stored(f"base@{epoch}", layer).astype(float)
        on_curve = stored("base", layer, "curve_weight_rms")[epoch]
        assert np.sqrt(np.mean(weights**2)) == pytest.approx(on_curve, rel=1e-12)
        assert stored(f"base@{epoch}", layer, "singular/singular_values") == pytest.approx(
            np.linalg.svd(weights, compute_uv=False)
        )
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    finished_below = np.unpackbits(stored("base", 1, "states"), axis=1)
    for layer, below in ((1, bits), (2, finished_below)):
        assert value(rows, "likelihood.train", variant="base@3", layer=layer) == pytest.approx(
            exact_likelihood(below, *parameters("base@3", layer)), abs=1e-3
        )
    shown = table_columns(summary("study.h5").stdout, "layer", "epoch")
    assert shown == [["0"], ["1"], ["3"], ["6"]]
    summary("study.h5", "--report=report")
    page = Path("report/report.html").read_text()
    assert "Against epoch: a" in page and "Singular values against epoch: a" in page


def test_a_chosen_epoch_of_the_tempered_method_is_the_shorter_training(bits):
    Path("study.toml").write_text(STUDY.replace('"cd"', '"tempered"').replace(", rate = 0.1", ""))
    study("network.layers=[5]", "trajectory.epochs=4", "variant.short.training.epochs=4")
    assert np.array_equal(stored("base@4", 1), stored("short", 1))
    assert not np.array_equal(stored("base@4", 1), stored("base", 1))


def test_sampling_at_a_chosen_epoch_takes_the_finished_layers_below(bits):
    study("training.epochs=100", "trajectory.epochs=0", "trajectory.layers=2")
    np.save("rows.npy", bits)
    abstrata("sample", "study.h5", "--variant=base@0", "--rows=rows.npy", "-o", "up")
    weights, _, hidden = parameters("base", 1)
    likelier = bits @ weights + hidden > 0
    assert np.mean(np.load("up_layer_1.npy") == likelier) > 0.75
    assert np.load("up_layer_2.npy").shape == (120, 4)


def test_stages_go_on_from_each_other_however_they_were_added(bits):
    retraining = ("data.b.source=images.idx", "data.b.rows=90", "analysis.plasticity=[[a, b]]")
    settings = (*retraining, "network.data=a", "plasticity.start=initial")
    study(*settings)
    times, first = timings(), stored("base", 2)
    assert "keep epochs = 6 and add extend_to = 9" in refusal(*settings, "training.epochs=9")
    study(*settings, "training.extend_to=9", "trajectory.epochs=[2, 7]")
    assert "extend_to = [9, 12]" in refusal(
        *settings, "training.extend_to=12", "trajectory.epochs=[2, 7]"
    )
    whole = (*settings, "training.extend_to=[9, 12]", "trajectory.epochs=[2, 7, 8]")
    study(*whole)
    assert times <= timings() and np.array_equal(stored("base@6", 2), first)
    for layer in (1, 2):
        curves = [stored(name, layer, "curve_weight_rms") for name in ("base@6", "base@9", "base")]
        assert curves[0][-1] == curves[1][0] != curves[1][-1] == curves[2][0]
        weights = stored("base@8", layer).astype(float)
        assert np.sqrt(np.mean(weights**2)) == pytest.approx(curves[1][2], rel=1e-12)
    assert list(stored("base", 1, "curve_epochs")) == [9, 10, 11, 12]
    study(*whole, output="at_once.h5", ranks=2)
    assert finished("at_once.h5") == finished()


def test_a_network_of_release_0_2_is_followed_and_extended():
    shutil.copytree(ROOT / "tests" / "fixtures" / "release-0.2.0", ".", dirs_exist_ok=True)
    Path("study.h5").write_bytes(gzip.decompress(Path("finished.h5.gz").read_bytes()))
    first, curve = stored("base", 1), stored("base", 1, "curve_weight_rms")
    seconds = records()["/networks/a/base/seed_1/layer_1"]["seconds"]
    study(
        "training.extend_to=5",
        "trajectory={epochs = 2, data = 'a', layers = 1}",
        "ising.variants=['base@4', 'persistent@4']",
    )
    assert records()["/networks/a/base@4/seed_1/layer_1"]["seconds"] == seconds
    assert np.array_equal(stored("base@4", 1), first)
    assert stored("base", 1, "curve_weight_rms")[0] == curve[-1]
    assert np.sqrt(np.mean(stored("base@2", 1).astype(float) ** 2)) == pytest.approx(curve[2])


def random_rbm(inputs, units, seed=1):
    random = np.random.default_rng(seed)
    return [random.normal(size=s).astype(np.float32) for s in ((inputs, units), inputs, units)]


def save_npz(path, weights, visible, hidden):
    np.savez(path, weights=weights, visible_bias=visible, hidden_bias=hidden)


def save_for_rbms(path, updates, model_type="BBRBM"):
    with h5py.File(path, "w") as file:
        file["model_type"] = model_type
        for update, arrays in updates.items():
            for name, array in zip(("weight_matrix", "vbias", "hbias"), arrays, strict=True):
                file[f"update_{update}/params/{name}"] = array
                file[f"update_{update}/{name}"] = file[f"update_{update}/params/{name}"]


def test_imported_weights_are_measured_sampled_and_built_on(bits):
    weights, visible, hidden = random_rbm(36, 8)
    save_npz("rbm_1.npz", weights, visible, hidden)
    save_npz("rbm_2.npz", *random_rbm(36, 8, seed=2))
    study("seeds=2", "network.weights=rbm_{seed}.npz", "analysis.run=[likelihood, hfm]")
    assert all(map(np.array_equal, parameters("base", 1), (weights, visible, hidden)))
    assert np.array_equal(stored("base", 1, seed=2), random_rbm(36, 8, seed=2)[0])
    assert stored("base", 2).shape == (8, 4)
    assert stored("base", 1, "activity") == pytest.approx(
        expit(bits @ weights + hidden).mean(axis=0), abs=2e-3
    )
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    assert value(rows, "likelihood.train", layer=1, seed=1) == pytest.approx(
        exact_likelihood(bits, weights, visible, hidden), abs=1e-3
    )
    abstrata("sample", "study.h5", "--layer=1", "--count=2000")
    states = np.array(list(itertools.product([0, 1], repeat=8)))
    fields = states @ weights.T + visible
    log_p = states @ hidden + np.logaddexp(0, fields).sum(axis=1)
    means = np.exp(log_p - logsumexp(log_p)) @ expit(fields)
    assert np.load("samples.npy").mean(axis=0) == pytest.approx(means, abs=4.5 * 0.5 / 2000**0.5)


def test_every_way_of_saving_the_same_weights_is_the_same_task(bits):
    lower, square = random_rbm(36, 5), random_rbm(5, 5)
    for number, (weights, visible, hidden) in enumerate((lower, square), 1):
        save_npz(f"plain_{number}.npz", weights, visible, hidden)
        save_for_rbms(f"rbms_{number}.h5", {9: random_rbm(3, 2), 10: (weights, visible, hidden)})
        np.savez(
            f"learn_{number}.npz",
            components_=weights.T.astype(float),
            intercept_visible_=visible,
            intercept_hidden_=hidden,
        )
        for name, array in zip("Wab", (weights.T, visible[None], hidden), strict=True):
            np.save(f"{name}{number}.npy", array)
    Path("study.toml").write_text(STUDY.replace("network.layers = [8, 4]", ""))
    study("network.weights=[rbms_1.h5, rbms_2.h5]", output="first.h5")
    summary("first.h5", "--export=out")
    layer = "networks/a/base/seed_1/layer_"
    ways = [
        "{weights = ['plain_1.npz', 'plain_2.npz'], weight_rows = 'inputs'}",
        "{weights = ['learn_1.npz', 'learn_2.npz']}",
        "{weights = ['rbms_1.h5:/update_10', 'rbms_2.h5:/update_10/params']}",
        "{weights = [['W1.npy', 'a1.npy', 'b1.npy'], 'rbms_2.h5']}",
        "{weights = ['rbms_1.h5', ['W2.npy', 'a2.npy', 'b2.npy']], weight_rows = 'units'}",
        f"{{weights = ['out/{layer}1', 'out/{layer}2']}}",
        f"{{weights = ['out/{layer}1/rbms.h5', 'out/{layer}2/rbms.h5']}}",
        f"{{weights = ['first.h5:/{layer}1', 'first.h5:/{layer}2']}}",
    ]
    variants = [f"variant.way{i}.network={way}" for i, way in enumerate(ways)]
    study("network.layers=[]", "training.rate=[0.1, 0.2]", *variants)
    assert len(records()) == len(records("first.h5"))
    for i in range(len(ways)):
        assert all(map(np.array_equal, parameters(f"way{i}", 2), square))


def test_unusable_weights_are_refused_before_any_work(bits):
    weights, visible, hidden = random_rbm(36, 8)
    broken = weights.copy()
    broken[2, 4] = np.nan
    save_npz("good.npz", weights, visible, hidden)
    save_npz("nan.npz", broken, visible, hidden)
    save_npz("narrow.npz", *random_rbm(35, 8))
    save_npz("swapped.npz", weights, hidden, visible)
    save_npz("huge.npz", 1000 * weights, visible, hidden)
    save_npz("square.npz", *random_rbm(8, 8))
    save_npz("wide.npz", *random_rbm(36, 9))
    save_for_rbms("spins.h5", {1: (weights, visible, hidden)}, "IIRBM")
    save_for_rbms("turned.h5", {1: random_rbm(8, 36)})
    np.savez("other.npz", W=weights, a=visible, b=hidden)
    np.save("alone.npy", weights)
    for files, cause in {
        "nan.npz": "holds nan in row 3, column 5",
        "narrow.npz": "35 x 8, and [data.a] has 36 columns",
        "swapped.npz": "needs 36 visible biases",
        "huge.npz": "field can pass",
        "[good.npz, square.npz]": "network.weight_rows",
        "wide.npz": "lowest layers, of 9 units",
        "spins.h5": "type IIRBM",
        "turned.h5": "8 x 36 with inputs in its rows",
        "other.npz": "holds W, a, b",
        "alone.npy": "needs its biases too",
        "absent.npz": "absent.npz",
    }.items():
        assert cause in refusal(f"network.weights={files}"), files
    assert not Path("study.h5").exists()
