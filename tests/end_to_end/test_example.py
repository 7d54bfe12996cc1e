"""The analysis that docs/architecture.md adds, which the toy programs are built with."""

import re
from pathlib import Path

import numpy as np
from programs import ROOT, command, csv_rows, run, value, write_images
from stored import toy, write_network_study


def test_the_docs_show_the_files_that_are_compiled():
    page = (ROOT / "docs/architecture.md").read_text()
    shown = re.findall(r"^```cpp\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    files = ["quantities/density.h", "task.cpp", "topic.cpp"]
    assert shown == [(ROOT / "tests/example" / name).read_text() for name in files]


def test_the_example_has_a_command_with_its_own_option():
    bits, _ = write_images("images.idx")
    assert "--above NUMBER" in run(command("abstrata-toy", "density", "--help")).stdout
    printed = run(command("abstrata-toy", "density", "images.idx", "--above=0.3", "--csv")).stdout
    assert value(csv_rows(printed), "density.busy") == np.mean(bits.mean(axis=0) > 0.3)


def test_the_example_has_a_table_a_figure_and_an_export():
    write_network_study(more='[analysis]\nrun = "density"')
    toy()
    assert "busy" in run(command("abstrata-toy-summary", "study.h5")).stdout
    run(command("abstrata-toy-summary", "study.h5", "--report=report", "--export=arrays"))
    assert "Busy units" in Path("report/report.html").read_text()
    assert np.load("arrays/networks/a/base/seed_1/layer_1/density/rates.npy").shape == (12,)
