"""Bounds in the figure that opens the report, and in the summary's table."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
from programs import abstrata, summary, write_images
from test_report import Page, points

STUDY = """
seeds = 3
data.images.source = "images.idx"
network.layers = [8, 6]
training.method = "cd"
training.epochs = 2
analysis.run = ["hfm", "bounds", "models"]
controls.run = []
"""


def test_bands_and_ranges_hold_the_bounds_and_their_standard_errors():
    write_images("images.idx")
    Path("study.toml").write_text(STUDY)
    abstrata("run", "study.toml", "--threads", 1)
    table = pd.read_csv(io.StringIO(summary("study.h5", "--csv").stdout)).query("layer > 0")

    def edge(quantity, side):
        rows = table[table.quantity == quantity]
        by_layer = (rows.value / rows.width).groupby(rows.layer)
        return (by_layer.mean() + side * by_layer.sem()).to_numpy()

    lower, upper = edge("hfm.kl_lower", -1), edge("hfm.kl_upper", 1)
    summary("study.h5", "--report", "out")
    band = points("overview").query("panel == 'a' and series == 'bounds'")
    assert np.allclose(band[["x", "y", "value"]].T, [[1, 2], lower, upper])
    tags = [tag for tag, _ in Page().elements]
    assert Page().all("figure", "id")[0] == "overview" and tags.index("figure") < tags.index("h2")

    lines = [re.split(" {2,}", line.strip()) for line in summary("study.h5").stdout.splitlines()]
    column = next(line for line in lines if "from HFM" in line).index("from HFM")
    cells = [line[column] for line in lines if line[0] in ("1", "2")]
    ends = zip(np.floor(100 * lower) / 100 + 0, np.ceil(100 * upper) / 100, strict=True)
    assert cells == [f"{low:.2f}-{high:.2f}" for low, high in ends]
