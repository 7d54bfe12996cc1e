"""Rows that follow each other in time are taken as a recording."""

from pathlib import Path

import numpy as np
from programs import abstrata, csv_rows, value


def write_slow_traces():
    """40 cells that share nothing: spikes that decay over 20 frames, and noise."""
    random = np.random.default_rng(1)
    traces = (random.random((1500, 40)) < 0.03).astype(float)
    for frame in range(1, len(traces)):
        traces[frame] += 0.95 * traces[frame - 1]
    np.save("traces.npy", traces + 0.1 * random.normal(size=traces.shape))


def test_slow_independent_traces_have_no_significant_component():
    write_slow_traces()
    found = abstrata("spectrum", "traces.npy", "--csv")
    assert "taken as a recording" in found.stderr
    assert value(csv_rows(found.stdout), "spectrum.significant") == 0
    assert found.stdout == abstrata("spectrum", "traces.npy", "--csv", "--recording").stdout
    overruled = abstrata("spectrum", "traces.npy", "--csv", "--no-recording")
    assert value(csv_rows(overruled.stdout), "spectrum.significant") > 5


def test_layers_are_found_to_be_a_recording_but_images_are_not():
    write_slow_traces()
    Path("study.toml").write_text("""
        data.frames = { source = "traces.npy", image_width = 8, threshold = "median" }
        layers.net = { files = "traces.npy", threshold = "median" }
        network.layers = []
        analysis.run = []
    """)
    notes = abstrata("run", "study.toml").stderr.splitlines()
    assert [note.split(",")[0] for note in notes if "taken as a recording" in note] == ["net"]
