"""Files as laboratories save them: what is read, what is said of it, and what is refused."""

import struct
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from programs import abstrata, command, csv_rows, summary, value

BITS = np.random.default_rng(5).random((60, 4)) < 0.4
OTHER = ~BITS[:30]


def refusal(*words):
    return abstrata(*words, code=2).stderr


def stored_bits(columns=4):
    with h5py.File("out.h5") as file:
        (group,) = file["data"].values()
        return np.unpackbits(group["states"][:], axis=1, count=columns)


def save_beside_another(name, member):
    with h5py.File(name, "w") as file:
        file["wanted"], file["other"] = member, OTHER


def save_from_the_future(name):
    save_beside_another(name, BITS.astype(np.uint8))
    with h5py.File(name) as file:
        layout = struct.pack("<2B2Q", 3, 1, file["wanted"].id.get_offset(), BITS.size)
    Path(name).write_bytes(Path(name).read_bytes().replace(layout, b"\x09" + layout[1:]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("x.npz", lambda name: np.savez(name, **{"wanted_é": BITS, "other": OTHER})),
        ("x.h5", save_from_the_future),
        ("x.h5", lambda name: save_beside_another(name, h5py.ExternalLink("gone.h5", "/x"))),
        ("x.h5", lambda name: save_beside_another(name, BITS * 1j)),
        ("x.mat", lambda name: scipy.io.savemat(name, {"wanted": BITS * 1j, "other": OTHER})),
        ("x.mat", lambda name: scipy.io.savemat(name, {"wanted": {"x": BITS}, "other": OTHER})),
    ],
)
def test_no_array_is_taken_in_place_of_one_that_is_hard_to_open(name, save):
    save(name)
    message = refusal("hfm", name)
    assert "several arrays" in message and "/wanted" in message


def test_a_missing_filter_is_named():
    with h5py.File("x.h5", "w") as file:
        file.create_dataset("x", data=BITS * 1.0, compression="lzf")
    assert "compressed with LZF" in refusal("hfm", "x.h5")


def test_an_element_of_a_matlab_cell_array_has_a_name():
    cells = np.empty(2, object)
    cells[:] = OTHER, BITS
    scipy.io.savemat("x.mat", {"s": {"days": cells}}, do_compression=True)
    abstrata("hfm", "x.mat:/s/days/2", "-o", "out.h5")
    assert (stored_bits() == BITS).all()


@pytest.mark.parametrize(
    ("zipped", "damage"),
    [
        (False, lambda saved: saved[:-20]),
        (False, lambda saved: saved.replace(struct.pack("<2i", 60, 4), struct.pack("<2i", 59, 4))),
        (True, lambda saved: saved[:-1] + bytes([saved[-1] ^ 1])),
    ],
)
def test_a_damaged_matlab_file_is_refused(zipped, damage):
    scipy.io.savemat("x.mat", {"x": BITS}, do_compression=zipped)
    Path("x.mat").write_bytes(damage(Path("x.mat").read_bytes()))
    assert "x.mat is damaged" in refusal("hfm", "x.mat")


@pytest.mark.parametrize("name", ["x.csv", "x.mat"])
def test_a_dash_is_standard_input(name):
    np.savetxt("x.csv", BITS, "%d", ",")
    scipy.io.savemat("x.mat", {"x": BITS})
    words = command("abstrata", "hfm", "-", "-o", "out.h5")
    subprocess.run(words, input=Path(name).read_bytes(), check=True, timeout=240)
    assert (stored_bits() == BITS).all()


def test_a_raster_needs_its_axis_of_units():
    scipy.io.savemat("x.mat", {"x": BITS.reshape(3, 20, 4).transpose(2, 1, 0)})
    assert "--unit-axis" in refusal("hfm", "x.mat")
    abstrata("hfm", "x.mat", "--unit-axis", 1, "-o", "out.h5")
    assert (stored_bits() == BITS).all()


def test_results_that_include_a_column_now_left_out_are_kept_and_the_run_says_why():
    np.save("x.npy", np.c_[np.arange(60), BITS])
    words = ["hfm", "x.npy", "--threshold", 0, "-o", "out.h5"]
    abstrata(*words, "--keep", "1:5")
    why = refusal(*words).partition("would change")[2]
    assert "column '1' left out as a time or an index, unless `keep` names it" in why


def spikes_of(bits):
    """Times in seconds and cells, for bins of 100 ms."""
    bins, cells = np.nonzero(bits)
    return bins / 10 + 0.05, cells


def save_nwb(**columns):
    cells, bins = np.nonzero(BITS.T)
    with h5py.File("x.nwb", "w") as file:
        file["units/id"] = [10, 11, 12, 13]
        file["units/spike_times"] = bins / 10 + 0.05
        file["units/spike_times_index"] = np.cumsum(np.bincount(cells))
        file["intervals/epochs/start_time"], file["intervals/epochs/stop_time"] = [0, 2], [2, 6]
        file["intervals/epochs/tags"] = ["wake", "maze", "sleep"]
        file["intervals/epochs/tags_index"] = [2, 3]
        for name, values in columns.items():
            file.pop(name, None)
            file[name] = values


def bin_spikes(keys, code=0):
    Path("s.toml").write_text(f"network.layers = []\nanalysis.run = []\ndata.x = {{ {keys} }}")
    return abstrata("run", "s.toml", "-o", "out.h5", code=code).stderr


def test_an_nwb_file_gives_units_labels_and_intervals():
    save_nwb(**{"units/quality": ["good", "noise", "good", "mua"]})
    said = bin_spikes('spikes = "x.nwb", intervals = "x.nwb:/epochs/sleep"')
    assert "1 cell left out as noise" in said
    assert (stored_bits(3) == BITS[20:, [0, 2, 3]]).all()


def test_time_in_which_a_cell_was_not_observed_is_left_out():
    observed = {"units/obs_intervals": [[0, 6], [0, 5], [0, 6], [0, 6]]}
    invalid = {"intervals/invalid_times/start_time": [1], "intervals/invalid_times/stop_time": [3]}
    save_nwb(**observed, **invalid)
    bin_spikes('spikes = "x.nwb:/units/spike_times", intervals = "x.nwb:/intervals/epochs"')
    assert (stored_bits() == BITS[np.r_[:10, 30:50]]).all()


@pytest.mark.parametrize(
    ("columns", "words", "message"),
    [
        ({"units/spike_times_index": [5, 3, 900, 901]}, [], "is damaged"),
        ({}, ["--time-unit", "ms"], "x.nwb gives times in seconds"),
        ({}, ["--task", "x.nwb"], "as in x.nwb:/intervals/epochs"),
    ],
)
def test_an_nwb_file_that_does_not_fit_is_refused(columns, words, message):
    save_nwb(**columns)
    assert message in refusal("assemblies", "x.nwb", *words)


def test_an_nwb_file_whose_strings_make_hdf5_loop_is_refused():
    save_nwb(**{"units/quality": ["good"] * 4})
    saved = bytearray(Path("x.nwb").read_bytes())
    first_string = saved.index(b"GCOL") + 16
    saved[first_string : first_string + 16] = bytes(16)
    Path("x.nwb").write_bytes(saved)
    assert "damaged" in refusal("assemblies", "x.nwb")


def test_a_phy_folder_brings_its_rate_and_may_have_a_spike_before_the_first_sample():
    times, cells = spikes_of(BITS)
    np.save("spike_times.npy", np.r_[-3, np.round(times * 25000)].astype(np.int64).view(np.uint64))
    np.save("spike_clusters.npy", np.r_[0, cells])
    Path("params.py").write_text("sample_rate = 25000.\n")
    Path("task.txt").write_text("0 6")
    keys = 'spikes = ".", intervals = "task.txt", interval_unit = "s"'
    assert "25000 Hz" in bin_spikes(keys + ', time_unit = "30kHz"', code=2)
    assert "spike 1 has the negative time -3" in bin_spikes(keys)
    assert (stored_bits() == BITS).all()


def test_without_intervals_each_file_of_spikes_is_an_epoch():
    sleep = np.ones((30, 4), bool)
    sleep[:, 0], sleep[1:-1] = False, BITS[:28] & [False, True, True, True]
    for name, bits in ("maze.txt", np.r_[sleep[:1], BITS, sleep[:1]]), ("sleep.txt", sleep):
        times, cells = spikes_of(bits)
        np.savetxt(name, np.c_[np.round(times * 1e4), cells], "%d")
    words = ["maze.txt", "--time-unit", "0.1ms", "--epoch", "post=sleep.txt", "--shifts", 19]
    assert "--epoch-spikes" in refusal("assemblies", *words)
    rows = csv_rows(abstrata("assemblies", *words, "--epoch-spikes", "--csv").stdout)
    assert value(rows, "assemblies.bins") == 62
    assert value(rows, "assemblies.bins.post") == 30
    assert value(rows, "assemblies.dropped_cells.post") == 1


def test_a_file_of_several_blocks_is_stored_whole():
    bits = np.random.default_rng(7).random((70_000, 65)) < 0.25
    bits[:, 3], bits[-1, 3], bits[:, 4] = False, True, False
    np.save("x.npy", bits)
    Path("s.toml").write_text('data.x.source = "x.npy"\nnetwork.layers = []\nanalysis.run = []')
    said = abstrata("run", "s.toml", "-o", "out.h5").stderr
    assert f"{bits.mean():.1%} ones, 1 constant column" in said
    assert (stored_bits(65) == bits).all()


def test_one_rank_reads_a_data_set_for_all():
    rates = np.random.default_rng(6).normal(size=(60, 4))
    np.save("rates.npy", rates)
    Path("s.toml").write_text(
        'data.rates.source = "rates.npy"\ndata.bits.test = "rates.npy"\ndata.bits.threshold = 0\n'
        'network.layers = []\nanalysis.run = ["spectrum"]'
    )
    # Only rank 0 has the standard input, and the ranks refuse to start unless their data agree.
    words = command("abstrata", "run", "s.toml", "--set", "data.bits.source='-'", ranks=2)
    rows = "\n".join(" ".join(map(str, row)) for row in BITS * 1)
    subprocess.run(words, input=rows.encode(), check=True, timeout=240)
    with h5py.File("s.h5") as file:
        assert (np.unpackbits(file["data/bits/states"][:], axis=1, count=4) == BITS).all()


def test_the_error_of_a_subset_of_units_covers_their_choice():
    random = np.random.default_rng(1)
    rates = np.linspace(0.05, 0.5, 12)
    names = [f"{layer}.npy" for layer in range(60)]
    for name in names:
        np.save(name, random.random((2000, 12)) < rates)
    Path("s.toml").write_text(f"layers.net = {{ files = {names}, units = 3 }}")
    abstrata("run", "s.toml")
    text = summary("s.h5", "--all").stdout
    heading, *lines = text[text.rindex("\n", 0, text.index(" entropy/n")) + 1 :].splitlines()
    cells = [line.split()[heading.split().index("entropy/n")] for line in lines[:60]]
    means, errors = np.array([cell.removesuffix("*").split("±") for cell in cells], float).T
    misses = means - np.mean(-rates * np.log2(rates) - (1 - rates) * np.log2(1 - rates))
    # An error from five blocks leaves 11.6% beyond two of it: 7 of 60, give or take 2.5.
    assert np.sum(abs(misses) > 2 * errors) <= 14
    assert np.sqrt(np.mean(misses**2) / np.mean(errors**2)) == pytest.approx(1, abs=0.3)
