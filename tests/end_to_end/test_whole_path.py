"""Every kind of task through both programs, briefly enough to run under the sanitizers too."""

import shutil
from pathlib import Path

import numpy as np
from programs import ROOT, abstrata, csv_rows, summary


def test_a_study_with_every_kind_of_task_runs_and_is_reported():
    shutil.copytree(ROOT / "tests/fixtures/release-0.2.0", ".", dirs_exist_ok=True)
    abstrata("run", "study.toml", "--threads=1", ranks=2)
    summary("study.h5", "--verify")
    assert "hfm" in summary("study.h5").stdout.lower()
    rows = csv_rows(summary("study.h5", "--csv", "--report", "report", "--export", "arrays").stdout)
    assert {"hfm", "ising", "spectrum"} <= {row["quantity"].split(".")[0] for row in rows}
    assert Path("report/report.html").exists()


def test_a_text_file_is_read_and_summarised_by_one_program():
    bits = np.random.default_rng(1).random((200, 5)) < 0.3
    np.savetxt("bits.csv", bits, fmt="%d", delimiter=",", header="a,b,c,d,e", comments="")
    result = abstrata("hfm", "bits.csv")
    assert "200 rows x 5 columns" in result.stderr
    assert "hfm" in result.stdout.lower()
