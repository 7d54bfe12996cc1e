"""Running a study again: growing it, refusing to lose results, and mending damage."""

import os
import re
import shutil
import struct
from pathlib import Path

import h5py
import pytest
from programs import abstrata, run, summary, write_idx, write_images
from stored import (
    DONE,
    finished,
    needs_system,
    records,
    start,
    toy,
    wait_until,
    write_network_study,
    write_toy_study,
)


def study(*words, **options):
    return abstrata("run", "study.toml", *words, **options)


def tasks_to_do(result):
    return int(re.search(r"(\d+) to do", result.stderr)[1])


def flip_bit(offset, path="study.h5"):
    content = bytearray(Path(path).read_bytes())
    content[offset] ^= 1
    Path(path).write_bytes(content)


def offset_of(name):
    with h5py.File("study.h5") as file:
        return file[name].id.get_offset()


def test_ranks_and_threads_do_not_change_a_bit():
    write_network_study(seeds=3, layers=(200, 70, 9), epochs=2)
    study("--threads=1", "-o", "plain.h5")
    study("--threads=2", "-o", "threads.h5")
    study("--threads=1", ranks=3)
    assert finished() == finished("plain.h5") == finished("threads.h5")


def test_a_finished_study_is_left_untouched_by_another_run():
    write_network_study()
    study()
    before = Path("study.h5").read_bytes()
    assert tasks_to_do(study()) == 0
    assert Path("study.h5").read_bytes() == before


@pytest.mark.parametrize(
    "growth",
    [
        ["--set=seeds=3"],
        ["--set=network.layers=[12,6,3]"],
        ["--set=analysis.run=[hfm,spectrum]"],
        ["--set=data.b.source=images.idx", "--set=data.b.rows=100"],
        ["--set=variant.persistent.training.method=pcd"],
    ],
)
def test_growing_costs_only_the_new_tasks_and_equals_a_fresh_run(growth):
    write_network_study()
    study()
    before = records()
    new_tasks = tasks_to_do(study(*growth))
    after = records()
    assert new_tasks == len(after) - len(before) > 0
    assert all(after[group]["seconds"] == record["seconds"] for group, record in before.items())
    study(*growth, "-o", "fresh.h5")
    assert finished() == finished("fresh.h5")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("training.epochs=4", "training.epochs was 3 and is now 4"),
        ("training.rate=0.02", "training.rate was 0.01 and is now 0.02"),
        ("seeds=1", "seeds was 2 and is now 1"),
        ("network.layers=[12]", "network.layers was [12, 6] and is now [12]"),
        ("network.layers=[12,7]", "network.layers"),
        ("analysis.run=[]", "analysis.run"),
        ("data.a.rows=100", "data.a.rows"),
        ("hfm.gauge=none", "hfm.gauge"),
    ],
)
def test_a_change_that_would_lose_results_is_refused_by_key(change, named):
    write_network_study()
    study()
    before = Path("study.h5").read_bytes()
    message = study("--set", change, code=2).stderr
    assert named in message
    assert "--discard" in message
    assert Path("study.h5").read_bytes() == before


def test_a_changed_input_file_is_refused_and_a_moved_one_is_not():
    write_network_study()
    study()
    shutil.copy("images.idx", "moved.idx")
    assert tasks_to_do(study("--set=data.a.source=moved.idx")) == 0
    write_images("images.idx", seed=2)
    assert "data.a.source" in study(code=2).stderr


def test_discarding_keeps_what_still_fits():
    write_network_study()
    study()
    first_layer = records()["/networks/a/base/seed_1/layer_1"]
    study("--set=network.layers=[12,7]", "--discard")
    assert records()["/networks/a/base/seed_1/layer_1"]["seconds"] == first_layer["seconds"]


@pytest.mark.parametrize("name", ["notes.txt", "empty", "other.h5", "study.toml", "toys.h5"])
def test_a_file_that_is_not_this_studys_results_is_never_overwritten(name):
    Path("notes.txt").write_text("precious")
    Path("empty").touch()
    with h5py.File("other.h5", "w") as file:
        file["x"] = [1]
    write_toy_study(seeds=1)
    toy("-o", "toys.h5")
    write_network_study()
    before = Path(name).read_bytes()
    assert "-o" in study("-o", name, code=2).stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("part", ["/toy/1/1/words", "/toy/1/1/scalars", "/tasks/records"])
def test_damage_is_found_and_only_that_task_is_computed_again(part):
    write_toy_study(seeds=2, links=2)
    toy()
    sound, same_file = finished(), os.stat("study.h5").st_ino
    summary("study.h5", "--verify")
    flip_bit(offset_of(part) + 3)
    assert summary("study.h5", "--verify", code=None).returncode != 0
    assert tasks_to_do(toy()) == 1
    summary("study.h5", "--verify")
    assert finished() == sound
    assert os.stat("study.h5").st_ino == same_file


@pytest.mark.parametrize("limit", ["0", "1h"])
def test_damage_to_hdf5s_own_structures_is_mended_before_or_after_its_task_has_run(limit):
    write_toy_study(seeds=2, links=2)
    toy("-o", "undisturbed.h5")
    toy("--time-limit", limit, code=None)
    with h5py.File("study.h5") as file:
        header = h5py.h5o.get_info(file["/toy/1/1/words"].id).addr
    flip_bit(header + 20)
    toy()
    assert finished() == finished("undisturbed.h5")


def test_a_waiting_task_with_too_little_room_gets_more():
    write_toy_study(seeds=1)
    toy("--time-limit=0", code=75)
    with h5py.File("study.h5", "r+") as file:
        del file["/toy/1/1/words"]
        file["/toy/1/1/words"] = [0]
    toy()
    assert len(finished()) == 1


def test_a_failure_is_forgotten_when_the_next_run_starts_without_copying_the_file():
    write_toy_study(seeds=2)
    Path("trap-1-1").touch()
    toy(code=1)
    same_file = os.stat("study.h5").st_ino
    toy("--time-limit=0", code=75)
    assert [record["state"] for record in records().values()] == [0, DONE]
    assert os.stat("study.h5").st_ino == same_file


def test_what_a_killed_layout_left_is_removed():
    write_toy_study(seeds=1)
    toy()
    Path("study.h5.abstrata-partial").write_bytes(bytes(100))
    toy()
    assert sorted(os.listdir()) == ["study.h5", "study.toml"]


def test_a_signal_during_growth_stops_it_and_leaves_the_file_as_it_was():
    write_toy_study(seeds=1, links=10)
    toy()
    before = Path("study.h5").read_bytes()
    job = start("abstrata-toy", "--set=seeds=2000")
    wait_until(Path("study.h5.abstrata-partial").exists)
    job.terminate()
    assert job.wait() == 75
    assert sorted(os.listdir()) == ["study.h5", "study.toml"]
    assert Path("study.h5").read_bytes() == before


def test_a_damaged_checkpoint_starts_its_task_over():
    write_toy_study(seeds=1, steps=2000)
    toy("-o", "undisturbed.h5")
    toy("--set=toy.step_seconds=0.05", "--time-limit=2", code=75)
    (checkpoint,) = Path("study.h5.checkpoints").iterdir()
    flip_bit(-1, checkpoint)
    toy()
    assert finished() == finished("undisturbed.h5")


def test_a_newer_checkpoint_is_refused():
    write_toy_study(seeds=1, steps=2000, step_seconds=0.05)
    toy("--time-limit=2", code=75)
    (checkpoint,) = Path("study.h5.checkpoints").iterdir()
    with checkpoint.open("r+b") as file:
        file.seek(24)
        file.write(struct.pack("<Q", 99))
    assert "format version 99" in toy(code=2).stderr


def test_a_newer_results_file_is_refused():
    write_toy_study(seeds=1)
    toy()
    with h5py.File("study.h5", "r+") as file:
        file["format/version"][0] = 99
    assert "format version 99" in toy(code=2).stderr
    assert "Upgrade" in summary("study.h5", code=2).stderr


def test_results_behind_a_link_grow_where_they_are():
    write_toy_study(seeds=1)
    toy("-o", "target.h5")
    Path("study.h5").symlink_to("target.h5")
    toy("--set=seeds=2")
    assert len(finished("target.h5")) == 2


def test_a_dry_run_counts_what_is_left_and_writes_nothing():
    write_toy_study(seeds=4, links=3, step_seconds=600)
    plan = toy("--dry-run").stdout
    assert re.search(r"all +12 +12 +2 h 00 min", plan)
    assert re.search(r"Longest chain: +30 min", plan)
    assert "up to 5 are" in plan  # Four chains keep five ranks 80% busy, and six 67%.
    assert os.listdir() == ["study.toml"]
    toy("--set=seeds=1", "--set=toy.step_seconds=0")
    assert re.search(r"all +12 +9 ", toy("--dry-run").stdout)


@pytest.fixture
def small_disk():
    os.mkdir("disk")
    run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", "disk"])
    yield Path("disk")
    run(["umount", "disk"])


@needs_system
def test_a_full_disk_is_found_at_the_start_and_harms_nothing(small_disk):
    write_toy_study(seeds=1, words=100_000)
    results = small_disk / "r.h5"
    toy("-o", results)
    before = results.read_bytes()
    assert "Free some space" in toy("-o", results, "--set=seeds=3", code=2).stderr
    assert results.read_bytes() == before
    assert os.listdir(small_disk) == ["r.h5"]


@needs_system
def test_a_disk_that_fills_up_later_costs_only_the_checkpoints(small_disk):
    write_toy_study(seeds=2, words=50_000, steps=3)
    results = small_disk / "r.h5"
    toy("-o", "undisturbed.h5")
    toy("-o", results, "--time-limit=0", code=75)
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(4_000_000))
    assert "no checkpoint was saved" in toy("-o", results, "--checkpoint-every=0").stderr
    assert finished(results) == finished("undisturbed.h5")


@pytest.mark.parametrize(
    ("addition", "named"),
    [
        ("epoks = 3", "line 9: unknown key training.epoks. Did you mean 'epochs'?"),
        ('[data.b]\nsource = "absent.idx"', "absent.idx"),
        ('[data.b]\nsource = "cut.idx"', "cut.idx is cut off"),
        ('[data.b]\nsource = "narrow.idx"\n[data.c]\nunion = ["a", "b"]', "line 12: data.c.union"),
        (
            '[data.b]\nsource = "images.idx"\nlabel_file = "labels.idx"\nlabels = [7]',
            "data.b.labels",
        ),
    ],
)
def test_bad_input_is_refused_once_and_leaves_existing_results_untouched(addition, named):
    write_network_study()
    study()
    before = Path("study.h5").read_bytes()
    Path("cut.idx").write_bytes(Path("images.idx").read_bytes()[:-5])
    write_idx("labels.idx", write_images("narrow.idx", side=4)[1])
    write_network_study(more=addition)
    message = study(ranks=3, code=2).stderr
    assert named in message
    assert message.count("error:") == 1
    assert Path("study.h5").read_bytes() == before


def test_a_study_with_every_analysis_grows_deeper_and_wider():
    analyses = """
        [data.b]
        source = "images.idx"
        rows = 100
        [analysis]
        run = ["hfm", "ising", "spectrum", "likelihood"]
        breadth = ["b", "a"]
        plasticity = [["a", "b"]]
    """
    write_network_study(seeds=1, layers=(8, 6, 5, 4), more=analyses)
    study()
    before = finished()
    study("--set=network.layers=[8,6,5,4,3]", "--set=seeds=2", "--set=variant.v.training.steps=1")
    assert finished().items() >= before.items()
