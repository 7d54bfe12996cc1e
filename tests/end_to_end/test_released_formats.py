"""Files that earlier releases wrote. The fixtures are never regenerated."""

import gzip
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import ROOT, csv_rows, summary
from stored import finished, records, scalar, toy

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def version_1():
    shutil.copytree(FIXTURES / "version-1", ".", dirs_exist_ok=True)
    Path("finished.h5").write_bytes(gzip.decompress(Path("finished.h5.gz").read_bytes()))


def test_a_version_1_results_file_opens_whole(version_1):
    summary("finished.h5", "--verify")
    assert "hfm" in summary("finished.h5").stdout
    assert csv_rows(summary("finished.h5", "--csv").stdout) == csv_rows(
        Path("finished.csv").read_text()
    )
    with h5py.File("finished.h5") as file:
        layer = file["networks/a/base/seed_1/layer_1"]
        assert layer["weights"].shape == (36, 12)
        assert np.unpackbits(layer["states"][:], axis=1, count=12).shape == (100, 12)


def test_a_version_1_results_file_grows_without_losing_or_repeating_a_task(version_1):
    before, old_records = finished("finished.h5"), records("finished.h5")
    toy("-o", "finished.h5", "--set=seeds=2")
    after, new_records = finished("finished.h5"), records("finished.h5")
    assert all(after[group] == content for group, content in before.items())
    assert all(
        new_records[group]["seconds"] == old["seconds"] for group, old in old_records.items()
    )


def test_version_1_checkpoints_resume_to_the_same_bits(version_1):
    toy()
    assert scalar("/toy/1/1", "run.first_step") > 0
    toy("-o", "undisturbed.h5")
    assert finished() == finished("undisturbed.h5")
