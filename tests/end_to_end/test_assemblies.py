"""abstrata assemblies, and binned spikes as a data set."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import TEST_DATA, abstrata, csv_rows, needs_test_data, summary, value

EPOCHS = {"pre": (0, 300), "task": (300, 900), "post": (900, 1200)}
OPTIONS = ["--task", "task.txt", "--epoch", "pre=pre.txt", "--epoch", "post=post.txt"]
ASSEMBLIES = [(2, 5, 7, 11, 13), (0, 8, 16, 17)]


def write_recording():
    """20 cells at 3 Hz, two assemblies from the task on, and cell 20, which fires only before."""
    random = np.random.default_rng(1)
    spikes = [(t, cell) for cell in range(20) for t in random.uniform(0, 1200, 3600)]
    spikes += [(t, 20) for t in random.uniform(0, 300, 500)]
    for members in ASSEMBLIES:
        for event in random.uniform(300, 1199, 600):
            spikes += [(event + random.uniform(0, 0.01), cell) for cell in members]
    times, cells = random.permutation(spikes).T
    samples, cells = np.round(times * 20000).astype(np.uint64), cells.astype(np.int32)
    lines = (f"{t / 20000} c{c}\n" for t, c in zip(samples, cells, strict=True))
    Path("spikes.txt").write_text("".join(lines))
    for name, (start, end) in EPOCHS.items():
        Path(f"{name}.txt").write_text(f"{start} {end}\n")
    return samples, cells


def counts_in(samples, cells, epoch):
    start, end = (10 * seconds for seconds in EPOCHS[epoch])
    counts = np.zeros((12001, 21))
    np.add.at(counts, (samples // 2000, cells), 1)
    return counts[start:end]


def test_planted_assemblies_are_found_and_reactivate_only_in_the_later_sleep():
    write_recording()
    words = ["assemblies", "spikes.txt", *OPTIONS, "--time-unit", "s", "-o", "out.h5"]
    rows = csv_rows(abstrata(*words, "--csv").stdout)
    assert value(rows, "assemblies.count") == 2
    for item in (1, 2):
        assert value(rows, "assemblies.p_value.post", item=item) < 0.001
        assert value(rows, "assemblies.change_p_value.post_vs_pre", item=item) < 0.001
        assert value(rows, "assemblies.p_value.pre", item=item) > 0.05
        assert value(rows, "assemblies.reactivation.post", item=item) > 0.2
        assert abs(value(rows, "assemblies.reactivation.pre", item=item)) < 0.07
    with h5py.File("out.h5") as results:
        members = results["assemblies/recording/spectrum/members"][:2]
    assert [tuple(np.flatnonzero(row)) for row in members] == ASSEMBLIES

    text = abstrata(*words).stdout
    assert "and dropped: c20." in text
    assert "c13 (+0.4" in text
    assert all(np.isfinite(float(row["value"])) for row in rows)


def test_kilosort_counts_give_what_numpy_computes():
    samples, cells = write_recording()
    Path("sorted").mkdir()
    np.save("sorted/spike_times.npy", samples[:, None])
    np.save("sorted/spike_clusters.npy", cells)
    units = ["--time-unit", "20kHz", "--interval-unit", "s", "--counts", "--shifts", 19]
    abstrata("assemblies", "sorted/spike_times.npy", *OPTIONS, *units, "-o", "out.h5")
    with h5py.File("out.h5") as results:
        recording = results["assemblies/recording"]
        eigenvalues = recording["spectrum/eigenvalues"][:20]
        v = recording["spectrum/weights"][0, :20]
        post = {name: recording["epochs/post"][name][:] for name in recording["epochs/post"]}
    expected = np.linalg.eigvalsh(np.corrcoef(counts_in(samples, cells, "task")[:, :20].T))
    np.testing.assert_allclose(eigenvalues, expected[::-1], atol=1e-5)
    s = counts_in(samples, cells, "post")[:, :20]
    z = (s - s.mean(0)) / s.std(0)
    np.testing.assert_allclose(post["reactivation"][0], (z @ v) ** 2 - z**2 @ v**2, atol=1e-4)
    np.testing.assert_allclose(post["raw_reactivation"][0], (s @ v) ** 2, atol=1e-4)
    np.testing.assert_allclose(post["times"], 900 + 0.1 * np.arange(3000))


def test_independent_cells_have_no_assembly():
    write_recording()
    words = ["spikes.txt", "--task", "pre.txt", "--epoch", "post=post.txt", "--time-unit", "s"]
    assert "0 assemblies" in abstrata("assemblies", *words, "--all").stdout


def test_recordings_get_one_table_and_a_test_across_them():
    write_recording()
    tables = []
    for rat in range(3):
        for name, start in {"pre": 100 * rat, "post": 900 + 99 * rat}.items():
            Path(f"{name}{rat}.txt").write_text(f"{start} {start + 99}\n")
        tables.append(f"""
            [assemblies.rat{rat}]
            spikes = "spikes.txt"
            time_unit = "s"
            task = "task.txt"
            epochs = {{ post = "post{rat}.txt", pre = "pre{rat}.txt" }}
        """)
    Path("study.toml").write_text("".join(tables))
    abstrata("run", "study.toml")
    rows = csv_rows(summary("study.h5", "--csv").stdout)
    changes = [float(r["value"]) for r in rows if r["quantity"] == "assemblies.change.post_vs_pre"]
    means = np.reshape(changes, (3, 2)).mean(1)
    t = means.mean() / (means.std(ddof=1) / np.sqrt(3))
    lines = summary("study.h5").stdout.split("Across recordings")[1].splitlines()
    table = {line.split()[0]: line.split()[-1] for line in lines if line.strip()}
    assert table["recording"] == "post_vs_pre"
    assert float(table["rat1"]) == pytest.approx(means[1], rel=0.01)
    assert float(table["p"]) == pytest.approx(1 - t / np.sqrt(2 + t * t), rel=0.05)


def test_an_epoch_that_outlasts_the_recording_is_refused():
    write_recording()
    Path("task.txt").write_text("900 1500\n")
    refusal = abstrata("assemblies", "spikes.txt", *OPTIONS, "--time-unit", "s", code=2).stderr
    assert "of its 6000 bins outside the recording" in refusal


@pytest.mark.parametrize("unit", ["ms", "0.001Hz"])
def test_a_unit_that_is_wrong_by_a_factor_of_1000_is_refused(unit):
    write_recording()
    refusal = abstrata("assemblies", "spikes.txt", *OPTIONS, "--time-unit", unit, code=2).stderr
    assert "the average cell fires at" in refusal


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "(--time-unit) is missing"),
        (["--time-unit", "30000"], "such as 30000Hz"),
        (["--time-unit", "s", "--bin", "100"], "number and its unit"),
        (["--time-unit", "s", "--epoch", "late=late.txt"], "the epoch has no spikes"),
        (["--time-unit", "s", "--epoch", "late.txt"], "a name and a file"),
        (["--time-unit", "s", "--shifts", "5"], "at least 19"),
    ],
)
def test_what_cannot_be_analysed_is_refused(words, message):
    Path("spikes.txt").write_text("0.15 a\n0.35 b\n0.55 a\n")
    Path("task.txt").write_text("0 1.5\n")
    Path("late.txt").write_text("50 60\n")
    assert (
        message in abstrata("assemblies", "spikes.txt", "--task", "task.txt", *words, code=2).stderr
    )


def test_binned_spikes_are_a_data_set_to_analyse_and_train_on():
    samples, cells = write_recording()
    Path("study.toml").write_text("""
        data.maze = { spikes = "spikes.txt", time_unit = "s", intervals = "task.txt" }
        data.all = { spikes = "spikes.txt", time_unit = "s" }
        network.layers = [4]
        training.epochs = 1
        analysis.run = ["hfm", "spectrum"]
    """)
    abstrata("run", "study.toml")
    with h5py.File("study.h5") as results:
        bits = np.unpackbits(results["data/maze/states"][:], axis=1)[:, :21]
        assert results["data/all/states"].shape[0] == 12000
        assert results["networks/maze/base/seed_1/layer_1/weights"].shape == (21, 4)
    np.testing.assert_array_equal(bits, counts_in(samples, cells, "task") > 0)


@needs_test_data
def test_the_rats_recording_gives_its_reference_values():
    file = f"{TEST_DATA}/recordings/200206_{{}}.dat".format
    epochs = ["--epoch", "pre=" + file("SwsPRE"), "--epoch", "post=" + file("SwsPOST")]
    words = [file("SpikeData"), "--task", file("WakeEpoch"), *epochs, "--time-unit", "ms"]
    rows = csv_rows(abstrata("assemblies", *words, "--bin", "100ms", "--csv").stdout)
    assert value(rows, "assemblies.bins") == 20443
    assert value(rows, "assemblies.edge") == pytest.approx(1.065129, abs=1e-6)
    eigenvalues = [value(rows, "assemblies.eigenvalue", item=k) for k in (1, 2, 3, 4)]
    assert eigenvalues == pytest.approx([1.713652, 1.112848, 1.095228, 1.054874], abs=1e-6)
    assert value(rows, "assemblies.signals") == 3
    assert value(rows, "assemblies.count") == 1
    assert value(rows, "assemblies.reactivation.pre") == pytest.approx(0.0063, abs=5e-5)
    assert value(rows, "assemblies.reactivation.post") == pytest.approx(0.1718, abs=5e-5)
