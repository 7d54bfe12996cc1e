"""abstrata-summary --report."""

import base64
import json
import os
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import h5py
import numpy as np
import pandas as pd
import pytest
from programs import abstrata, run, summary, write_images
from stored import needs_system, write_network_study
from test_assemblies import OPTIONS, write_recording

EVERYTHING = """
[data.b]
source = "others.idx"
[analysis]
run = ["hfm", "ising", "spectrum", "likelihood"]
plasticity = [["a", "b"]]
[ising]
subsets = 2
[sweep.spike]
columns = 20
s = 1
r = [0.1, 0.5, 2]
estimators = ["plain", "sparse"]
[rate.coin]
successes = 3
trials = 10
"""
BY_DEPTH = {"overview", "hfm-distance", "hfm-criticality", "invariances", "relevance"}
OF_NETWORKS = {"learning", "filters", "samples", "resemblance"}


class Page(HTMLParser):
    def __init__(self, folder="out"):
        super().__init__()
        self.elements, self.text, self.tables = [], "", []
        self.feed(Path(folder, "report.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self.start = len(self.text)
        if tag == "table":
            self.tables.append([])
        if tag == "tr":
            self.tables[-1].append([])

    def handle_endtag(self, tag):
        if tag in ("th", "td"):
            self.tables[-1][-1].append(self.text[self.start :])

    def handle_data(self, data):
        self.text += data

    def all(self, tag, attribute):
        return [found[attribute] for name, found in self.elements if name == tag]


def figures(folder="out"):
    """The figures' names, once each is found whole in its three files and on the page."""
    page = Page(folder)
    names = [unquote(name) for name in page.all("figure", "id")]
    links = {unquote(link) for link in page.all("a", "href") if not link.startswith("#")}
    assert links == {f"{name}.{kind}" for name in names for kind in ("pdf", "svg", "csv")}
    for name, image in zip(names, page.all("img", "src"), strict=True):
        svg = Path(folder, f"{name}.svg").read_bytes()
        assert base64.b64decode(image.removeprefix("data:image/svg+xml;base64,")) == svg
        assert ElementTree.fromstring(svg).tag.endswith("svg")
        assert Path(folder, f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert len(points(name, folder)) > 0
    return set(names)


def points(name, folder="out"):
    return pd.read_csv(Path(folder, f"{name}.csv"), dtype={"flag": str})


def drawn_text(name):
    texts = ElementTree.parse(f"out/{name}.svg").iterfind(".//{*}text")
    return ["".join(text.itertext()).replace("\u200b", "") for text in texts]


@pytest.fixture
def whole_study():
    write_images("others.idx", seed=2)
    write_network_study(seeds=3, layers=(12, 8, 6, 4), more=EVERYTHING)
    abstrata("run", "study.toml")
    summary("study.h5", "--report", "out")


def test_a_study_gets_every_figure_with_the_numbers_of_its_results(whole_study):
    each = ["hfm-fit", "ising-couplings", "ising-checks", "spectrum", "components", "projections"]
    each += ["ising-heat", "degeneracy"]
    assert figures() == {
        *BY_DEPTH,
        *OF_NETWORKS,
        *("ising-distance", "plasticity", "likelihood", "sweep_spike", "rate_coin"),
        *(f"{family}_{data}" for family in each for data in "ab"),
    }
    assert Page().all("h2", "id") == ["Verdicts", "Figures", "Tables", "Settings", "Warnings"]
    for ruling in re.findall(r"^  a: (\w+)", summary("study.h5", "--all").stdout, re.MULTILINE):
        assert ruling in Page().text

    Path("study.csv").write_text(summary("study.h5", "--csv").stdout)
    table = pd.read_csv("study.csv").query("data == 'b' and layer > 0 and item.isna()")
    values = table.pivot(index=["layer", "width", "seed"], columns="quantity", values="value")
    widths = values.index.get_level_values("width")
    drawn = points("hfm-distance").query("series == 'b'")
    for panel, by_seed in {
        "a": values["hfm.kl"] / widths,
        "a inset": values["hfm.delta_g"],
        "b": values["hfm.kl_shuffled"] / widths,
        "c": (values["hfm.kl"] - values["hfm.kl_shuffled"]) / widths,
    }.items():
        expected = by_seed.groupby("layer").agg(["mean", "sem"]).reset_index()
        assert np.allclose(drawn[drawn.panel == panel][["x", "y", "error"]], expected)
    heading, *rows = [found for found in Page().tables if "hfm.kl/n" in found[0]][1]
    assert [row[:2] for row in rows] == [["1", "12"], ["2", "8"], ["3", "6"], ["4", "4"]]
    means = [float(row[heading.index("hfm.kl/n")].split("±")[0]) for row in rows]
    assert np.allclose(means, drawn[drawn.panel == "a"].y, atol=0.005)
    flagged = set(table.query("quantity == 'hfm.kl' and flag == 'undersampled'").layer)
    assert set(drawn.query("panel == 'a' and flag == 'undersampled'").x) == flagged != set()
    assert "open: undersampled" in drawn_text("hfm-distance")

    with h5py.File("study.h5") as file:
        weights = file["networks/a/base/seed_1/layer_1/weights"][:]
    sheet = points("filters").query("panel == 'a'").pivot(index="y", columns="x", values="value")
    assert np.allclose(sheet.to_numpy()[6:12, 12:18], weights[:, 10].reshape(6, 6))


@needs_system
def test_chromium_shows_every_figure_of_the_page_alone(whole_study):
    Path("elsewhere").mkdir()
    probe = """<script>onload = () => document.title = JSON.stringify({
        widths: [...document.images].map(image => image.naturalWidth),
        overflow: document.documentElement.scrollWidth > innerWidth})</script>"""
    page = Path("elsewhere/report.html").resolve()
    page.write_text(Path("out/report.html").read_text() + probe)
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += ["disable-background-networking", "disable-component-update", "user-data-dir=profile"]
    flags += ["no-sandbox"] * (os.geteuid() == 0)
    shown = run([shutil.which("chromium"), *(f"--{flag}" for flag in flags), page.as_uri()]).stdout
    seen = json.loads(re.search("<title>(.*?)</title>", shown)[1])
    assert len(seen["widths"]) == len(figures())
    assert min(seen["widths"]) > 300
    assert not seen["overflow"]


def test_pooled_files_give_the_figures_of_one_study():
    write_network_study(seeds=3)
    abstrata("run", "study.toml")
    abstrata("run", "study.toml", "--set", "seeds=[2, 3]", "-o", "later.h5")
    abstrata("run", "study.toml", "--set", "seeds=[1]", "-o", "first.h5")
    summary("study.h5", "--report", "whole")
    summary("later.h5", "first.h5", "--report", "out")
    assert figures() == {*BY_DEPTH, *OF_NETWORKS, "hfm-fit_a", "degeneracy_a"}
    for name in figures():
        assert points(name).equals(points(name, "whole"))


def test_a_figure_is_the_same_whichever_were_drawn_before_it(whole_study):
    summary("study.h5", "--report", "one", env={"OMP_NUM_THREADS": "1"})
    summary("study.h5", "--report", "five", env={"OMP_NUM_THREADS": "5"})
    for name in figures():
        texts = [Path(folder, f"{name}.svg").read_text() for folder in ("one", "five")]
        # gnuplot leaves empty groups, whose style does depend on what it drew before.
        first, second = (re.sub(r"<g [^>]*>\s*</g>\s*", "", text) for text in texts)
        assert first == second, name


def test_an_unfinished_study_gets_the_figures_of_what_is_done():
    write_network_study(seeds=1, layers=(12, 6))
    abstrata("run", "study.toml")
    endless = ["--set", "variant.slow.training.epochs=100000000", "--time-limit", "0.5s"]
    abstrata("run", "study.toml", *endless, code=75)
    assert "run the study again" in summary("study.h5", "--report", "out").stderr
    assert figures() == {*BY_DEPTH, *OF_NETWORKS, "hfm-fit_a", "degeneracy_a"}
    assert set(points("learning").series) == {"a"}
    assert "run the study again" in Page().text


def test_assemblies_get_their_figures_with_the_highest_peaks():
    write_recording()
    abstrata("assemblies", "spikes.txt", *OPTIONS, "--time-unit=s", "--shifts=19", "-o", "cells.h5")
    summary("cells.h5", "--report", "out")
    families = ["assembly-spectrum", "assemblies", "reactivation"]
    assert figures() == {f"{family}_recording" for family in families}
    assert "c13" in drawn_text("assemblies_recording")
    with h5py.File("cells.h5") as file:
        post = file["assemblies/recording/epochs/post"]
        strengths, times = post["reactivation"][0], post["times"][:]
    peaks = points("reactivation_recording").query("panel == 'c'")
    highest = tuple(peaks.loc[peaks.y.idxmax(), ["x", "y"]])
    assert highest == pytest.approx((times[strengths.argmax()], strengths.max()))


@pytest.mark.parametrize(
    ("analysis", "text", "expected"),
    [
        ("hfm", "1\n", {"hfm-fit", "degeneracy"}),
        ("ising", "1\n0\n1\n", {"ising-couplings", "ising-checks", "ising-heat"}),
        ("ising", "1 0 1\n" * 4, {"ising-couplings", "ising-checks", "ising-heat"}),
        ("spectrum", "1 0 1\n" * 4, set()),
        ("spectrum", "1e20\n2e20\n4e20\n", {"spectrum", "components", "projections"}),
    ],
)
def test_the_smallest_matrices_get_a_report(analysis, text, expected):
    Path("m.txt").write_text(text)
    abstrata(analysis, "m.txt", "-o", "m.h5")
    summary("m.h5", "--report", "out")
    assert figures() == {f"{family}_m" for family in expected}


def test_users_text_stays_text():
    columns = ["`touch ran`", "<b>&amp;", "a_b^c @d", 'it\'s "x"', "5%s\\n{é}", "]]>&#x1;", "=1+1"]
    name = "<i `touch ran`@a_b'\"#?%"
    bits = np.random.default_rng(1).integers(2, size=(200, len(columns)))
    bits[:, 1] = bits[:, 0]
    pd.DataFrame(bits, columns=columns).to_csv("<u>.csv", index=False)
    Path("study.toml").write_text(
        f'[data.{json.dumps(name)}]\nsource = "<u>.csv"\n[network]\nlayers = [3]\n'
        '[training]\nepochs = 1\n[analysis]\nrun = ["ising", "spectrum"]\n[ising]\nlayers = [0]\n'
    )
    abstrata("run", "study.toml", "-o", "<s>.h5")
    Path("`touch ran` 1'").mkdir()
    summary("<s>.h5", "--report", "out", env={"TMPDIR": "`touch ran` 1'"})

    (couplings,) = (figure for figure in figures() if figure.startswith("ising-couplings"))
    assert unquote(couplings) == f"ising-couplings_{name}"
    assert set(columns) <= set(drawn_text(couplings))
    assert set(points(couplings).x_name) == {*columns[:-1], "'=1+1"}
    assert name in drawn_text("learning")
    page = Page()
    assert all(text in page.text for text in (name, "<u>.csv", "<s>.h5"))
    (components,) = (table for table in page.tables if "heaviest columns" in table[0])
    assert all(column in components[1][-1] for column in columns[:2])
    assert not {"i", "u", "s", "b"} & {tag for tag, _ in page.elements}
    assert not list(Path().rglob("ran"))


def test_only_an_earlier_reports_files_are_replaced():
    abstrata("rate", 3, 10, "-o", "rate.h5")
    abstrata("rate", 9, 10, "-o", "earlier.h5")
    summary("earlier.h5", "--report", "out")
    (name,) = figures()
    Path("out/notes.txt").write_text("mine")
    summary("rate.h5", "--report", "out")
    assert Path("out/notes.txt").read_text() == "mine"
    curve = points(name).query("series == 'posterior'")
    assert np.allclose(curve.y, 1320 * curve.x**3 * (1 - curve.x) ** 7)
    Path(f"out/{name}.csv").write_text("edited")
    assert "has changed" in summary("rate.h5", "--report", "out", code=2).stderr
    assert Path(f"out/{name}.csv").read_text() == "edited"

    Path("own").mkdir()
    Path(f"own/{name}.csv").write_text("mine")
    assert f"own/{name}.csv exists" in summary("rate.h5", "--report", "own", code=2).stderr
    assert [file.read_text() for file in Path("own").iterdir()] == ["mine"]
    assert "cannot make the folder" in summary("rate.h5", "--report", "rate.h5", code=2).stderr


def test_without_gnuplot_the_report_is_refused_with_the_remedy():
    abstrata("rate", 3, 10, "-o", "rate.h5")
    refusal = summary("rate.h5", "--report", "out", env={"PATH": os.getcwd()}, code=2).stderr
    assert "apt install gnuplot-nox" in refusal
    assert not Path("out").exists()
