"""Files that earlier releases wrote. The fixtures are never regenerated."""

import gzip
import re
import shutil
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import ROOT, abstrata, csv_rows, summary
from stored import finished, records, scalar, toy

FIXTURES = ROOT / "tests" / "fixtures"
BY_CD = "--set=training.method=cd"


# The analyses of release 0.2.0 that have been mended since, and so are computed again.
MENDED = {
    "assemblies",
    "breadth",
    "hfm",
    "information",
    "ising",
    "likelihood",
    "reactivation",
    "samples",
}


# The same for release 0.2.1, with the analyses that rest on those.
MENDED_SINCE_0_2_1 = {
    "assemblies",
    "autoregressive",
    "epoch_change",
    "ising",
    "ising_fit",
    "models",
    "reactivation",
}


def unpack(fixture):
    shutil.copytree(FIXTURES / fixture, ".", dirs_exist_ok=True)
    Path("finished.h5").write_bytes(gzip.decompress(Path("finished.h5.gz").read_bytes()))


def unmended_tasks(mended=MENDED):
    """Their digests, by group."""
    with h5py.File("finished.h5") as file:
        kinds = dict(zip(file["entries/task"][:], file["entries/kind"].asstr()[:], strict=True))
        groups = file["tasks/group"].asstr()[:]
        digests = file["tasks/digest"].asstr()[:]
    return {groups[task]: digests[task] for task, kind in kinds.items() if kind not in mended}


@pytest.fixture
def version_1():
    unpack("version-1")


@pytest.fixture
def release_0_2():
    """Every kind of task, and a checkpoint of each long one that claims to have taken hours."""
    unpack("release-0.2.0")
    shutil.unpack_archive("checkpoints.tar.gz")
    return unmended_tasks()


def test_a_version_1_results_file_opens_whole(version_1):
    summary("finished.h5", "--verify")
    assert "hfm" in summary("finished.h5", "--all").stdout
    assert csv_rows(summary("finished.h5", "--csv").stdout) == csv_rows(
        Path("finished.csv").read_text()
    )
    with h5py.File("finished.h5") as file:
        layer = file["networks/a/base/seed_1/layer_1"]
        assert layer["weights"].shape == (36, 12)
        assert np.unpackbits(layer["states"][:], axis=1, count=12).shape == (100, 12)


def test_a_version_1_results_file_grows_without_losing_or_repeating_a_task(version_1):
    before, old_records = finished("finished.h5"), records("finished.h5")
    unmended = unmended_tasks()
    toy("-o", "finished.h5", "--set=seeds=2", BY_CD)
    after, new_records = finished("finished.h5"), records("finished.h5")
    assert before.keys() <= after.keys()
    for group in unmended:
        assert before[group].items() <= after[group].items(), group
        assert new_records[group]["seconds"] == old_records[group]["seconds"], group


@pytest.mark.parametrize("results", ["finished.h5", "study.h5"])
def test_a_study_that_relied_on_cd_by_default_is_told_the_line_to_add(version_1, results):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert 'method = "cd"' in toy("-o", results, code=2).stderr
    assert all(path.read_bytes() == content for path, content in before.items())


def test_version_1_checkpoints_resume_to_the_same_bits(version_1):
    toy(BY_CD)
    assert scalar("/toy/1/1", "run.first_step") > 0
    toy("-o", "undisturbed.h5", BY_CD)
    assert finished() == finished("undisturbed.h5")


def test_a_file_of_release_0_2_opens_whole(release_0_2):
    summary("finished.h5", "--verify")
    summary("finished.h5", "--report", "report", "--export", "arrays")
    assert csv_rows(summary("finished.h5", "--csv").stdout) == csv_rows(
        Path("finished.csv").read_text()
    )


@pytest.mark.parametrize("rename", [False, True])
def test_a_file_of_release_0_2_grows_and_repeats_only_mended_analyses(release_0_2, rename):
    before, old_records = finished("finished.h5"), records("finished.h5")
    names = {"both": "all", "mine": "ours"} if rename else {}

    def renamed(text):
        for old, new in names.items():
            text = text.replace(old, new)
        return text

    Path("study.toml").write_text(renamed(Path("study.toml").read_text()))
    abstrata("run", "study.toml", "-o", "finished.h5", "--set=network.layers=[22, 6, 3]")
    after, new_records = finished("finished.h5"), records("finished.h5")
    for group, old in old_records.items():
        kept = new_records[renamed(group)]["seconds"] == old["seconds"]
        assert kept == (group in release_0_2), group
        assert not kept or before[group].items() <= after[renamed(group)].items(), group
    summary("finished.h5", "--verify")


def test_checkpoints_of_release_0_2_resume_to_the_same_bits(release_0_2):
    saved = {path.stem for path in Path("study.h5.checkpoints").iterdir()}
    abstrata("run", "study.toml")
    resumed, new_records, expected = finished(), records(), finished("finished.h5")
    for group, digest in release_0_2.items():
        assert (new_records[group]["seconds"] > 1000) == (digest in saved), group
        assert expected[group].items() <= resumed[group].items(), group


def test_a_file_of_release_0_2_1_keeps_its_tempered_networks_and_repeats_only_mended_analyses():
    unpack("release-0.2.1")
    assert csv_rows(summary("finished.h5", "--csv").stdout) == csv_rows(
        Path("finished.csv").read_text()
    )
    unmended, old_records = unmended_tasks(MENDED_SINCE_0_2_1), records("finished.h5")
    abstrata("run", "study.toml", "-o", "finished.h5")
    new_records = records("finished.h5")
    kept = {
        group
        for group, old in old_records.items()
        if new_records[group]["seconds"] == old["seconds"]
    }
    assert kept == unmended.keys()
    summary("finished.h5", "--verify")


def test_a_dry_run_foretells_every_kind_of_task_and_the_size_of_the_file(release_0_2):
    def foretold():
        text = abstrata("run", "study.toml", "--dry-run").stdout
        rows = re.findall(r"^(\w+) +(\d+) +(\d+) ", text, re.MULTILINE)
        megabytes = float(re.search(r"about ([\d.]+) MB", text)[1])
        return {kind: (int(tasks), int(to_do)) for kind, tasks, to_do in rows}, megabytes

    before, megabytes = foretold()
    abstrata("run", "study.toml")
    with h5py.File("study.h5") as file:
        kinds = dict(zip(file["entries/task"][:], file["entries/kind"].asstr()[:], strict=True))
    counts = {**Counter(kinds.values()), "all": len(kinds)}
    assert before == {kind: (count, count) for kind, count in counts.items()}
    assert foretold()[0] == {kind: (count, 0) for kind, count in counts.items()}
    assert Path("study.h5").stat().st_size == pytest.approx(1e6 * megabytes, rel=0.3)
