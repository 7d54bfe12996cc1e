"""No command destroys or replaces what it did not make, or was not told to give up."""

import os
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from programs import abstrata, summary
from stored import finished, records, toy, write_network_study, write_toy_study


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def rewrite_definitions(kind, old, new):
    """Makes the file look as if another release had written the tasks of this kind."""
    with h5py.File("study.h5", "r+") as file:
        texts = [
            text.replace(old, new) if f"task = {kind}\n" in text else text
            for text in file["tasks/definition"].asstr()[:]
        ]
        del file["tasks/definition"]
        file["tasks/definition"] = np.array(texts, dtype=h5py.string_dtype(length=4000))


@pytest.fixture
def study():
    write_network_study(seeds=1, epochs=1, layers=(4,), rows=64)
    abstrata("run", "study.toml", "--threads=1")


def test_an_analysis_of_an_older_method_is_redone_unasked_and_a_network_never(study):
    before = records()
    rewrite_definitions("hfm", "algorithm version = ", "algorithm version = -")
    log = abstrata("run", "study.toml", "--threads=1").stderr
    assert "this release has changed the method: hfm (1)" in log
    redone = [group for group, new in records().items() if new != before[group]]
    assert redone == ["/networks/a/base/seed_1/layer_1/hfm"]
    assert " 0 to do" in abstrata("run", "study.toml").stderr
    rewrite_definitions("train", "algorithm version = ", "algorithm version = -")
    assert "--discard" in abstrata("run", "study.toml", code=2).stderr


def test_a_result_whose_definition_contradicts_the_study_is_not_passed_off():
    write_toy_study(seeds=1)
    toy()
    rewrite_definitions("toy", "toy.steps = 1", "toy.steps = 7")
    assert "toy.steps was 7 and is now 1" in toy(code=2).stderr
    assert " 1 to do" in toy("--discard").stderr


def test_discarding_says_what_it_gives_up_and_leaves_a_way_back():
    write_toy_study(seeds=4, links=2)
    toy()
    whole = Path("study.h5").read_bytes()
    Path("study.h5.old-1").write_text("the user's")
    given_up = "toy of toy; seeds 1-3; layers 1-2 (6 tasks"
    assert given_up in toy("--set=seeds=[4]", "--discard", "--dry-run").stderr
    log = toy("--set=seeds=[4]", "--discard").stderr
    assert given_up in log
    assert len(finished()) == 2
    assert Path(re.search(r"is now (\S+)\. Rename", log)[1]).read_bytes() == whole
    assert Path("study.h5.old-1").read_text() == "the user's"
    toy("--set=seeds=[4,5]", "--discard")
    assert not Path("study.h5.old-3").exists()


def test_a_write_protected_file_is_read_but_never_replaced():
    write_toy_study(seeds=1)
    toy()
    os.chmod("study.h5", 0o444)
    Path("study.h5.partial").write_text("the user's")
    before = contents()
    toy("--set=toy.step_seconds=0.001")
    assert "write-protected" in toy("--set=seeds=2", code=2).stderr
    assert "write-protected" in toy("--set=seeds=[2]", "--discard", "--dry-run", code=2).stderr
    assert contents() == before


def test_sampling_replaces_only_its_own_unchanged_files(study):
    def sample(*words, code=0):
        return abstrata("sample", "study.h5", *words, code=code).stderr

    np.save("bits.npy", np.eye(36))
    np.save("up_layer_1.npy", np.eye(36))
    before = contents()
    assert "bits.npy exists" in sample("-o", "bits", code=2)
    assert "up_layer_1.npy exists" in sample("--rows", "bits.npy", "-o", "up", code=2)
    assert contents() == before

    sample("-o", "out/new", "--steps=1", "--count=2")
    sample("-o", "out/new", "--steps=1", "--count=3")
    assert len(np.load("out/new.npy")) == 3
    np.save("out/new.npy", np.eye(36))
    assert "has changed since" in sample("-o", "out/new", code=2)


def test_an_export_replaces_what_release_0_2_listed_but_not_what_was_edited_or_protected(study):
    name = "networks/a/base/seed_1/layer_1/weights.npy"
    weights = Path("out", name)
    weights.parent.mkdir(parents=True)
    weights.touch()
    Path("out/.abstrata-files").write_text(name + "\n")
    summary("study.h5", "--export", "out")
    weights.chmod(0o444)
    assert "write-protected" in summary("study.h5", "--export", "out", code=2).stderr
    weights.chmod(0o644)
    np.save(weights, 2 * np.load(weights))
    before = contents("out")
    assert "has changed since" in summary("study.h5", "--export", "out", code=2).stderr
    assert contents("out") == before
