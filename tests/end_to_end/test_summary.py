"""abstrata-summary on real results files: tables, CSV, pooling, verifying and watching."""

import io
import re
import signal
import subprocess
from pathlib import Path

import h5py
import pandas as pd
import pytest
from programs import abstrata, command, csv_rows, summary, value, write_images
from stored import start, toy, wait_until, write_toy_study

STUDY = """
seeds = 3
data.images.source = "images.idx"
network.layers = [8, 6, 4]
training.method = "cd"
training.epochs = 2
variant.quick.training.rate = 0.5
"""


def run_images(output, *settings):
    changes = (word for setting in settings for word in ("--set", setting))
    abstrata("run", "study.toml", "-o", output, "--threads", 1, *changes)


@pytest.fixture
def images():
    write_images("images.idx")
    Path("study.toml").write_text(STUDY)


def test_tables_give_the_mean_and_standard_error_of_the_csv_for_each_variant(images):
    run_images("study.h5")
    text = summary("study.h5", "--all").stdout
    assert max(map(len, text.splitlines())) <= 100
    table = pd.read_csv(io.StringIO(summary("study.h5", "--csv").stdout))
    for variant, title in [("base", "\nimages, "), ("quick", "\nimages (quick), ")]:
        kl = (
            table.query(f"quantity == 'hfm.kl' and layer == 3 and variant == '{variant}'").value / 4
        )
        lines = text[text.index("hfm.kl/n", text.index(title)) :].splitlines()
        mean, error = lines[3].split()[2].removesuffix("*").split("±")
        rounding = 10.0 ** -len(mean.split(".")[1]) / 2
        assert len(kl) == 3
        assert (float(mean), float(error)) == pytest.approx((kl.mean(), kl.sem()), abs=rounding)
    assert "images (quick): " in text[text.index("Claim 1.") :]


def test_one_data_set_takes_one_screen_with_the_verdicts_first_and_no_internal_name():
    write_images("images.idx")
    Path("study.toml").write_text(STUDY.split("variant")[0])
    run_images("study.h5", "network.layers=[13,12,11,10,9,8,7,6,5,4]")
    text = summary("study.h5").stdout
    assert len(text.splitlines()) <= 45 and max(map(len, text.splitlines())) <= 100
    assert text.index("Layers approach the HFM with depth: ") < text.index("from HFM")
    names = {row["quantity"] for row in csv_rows(summary("study.h5", "--csv").stdout)}
    assert [name for name in names if "." in name and name in text] == []


def test_variants_are_compared_in_one_table_with_the_digits_that_the_error_supports(images):
    run_images("study.h5")
    table = pd.read_csv(io.StringIO(summary("study.h5", "--csv").stdout))
    lines = [re.split(" {2,}", line.strip()) for line in summary("study.h5").stdout.splitlines()]
    heading = next(line for line in lines if "g" in line)
    for variant, name in [("base", "images"), ("quick", "images (quick)")]:
        g = table.query(f"quantity == 'hfm.g' and layer == 3 and variant == '{variant}'").value
        row = next(line for line in lines if line[:3] == ["3", name, "4"])
        mean, error = re.match(r"(.*)\((\d+)\)", row[heading.index("g")]).groups()
        step = 10.0 ** -len(mean.split(".")[1])
        assert (float(mean), int(error) * step) == pytest.approx((g.mean(), g.sem()), abs=step / 2)
        assert int(error) < 20


def test_claims_about_depth_are_not_listed_for_one_layer(images):
    run_images("study.h5", "network.layers=[4]")
    for options in ([], ["--all"]):
        assert "Verdicts" not in summary("study.h5", *options).stdout


def test_a_one_file_command_leads_with_its_answer():
    write_images("images.idx")
    kl = value(csv_rows(abstrata("hfm", "images.idx", "--csv").stdout), "hfm.kl") / 36
    first, *rest = abstrata("hfm", "images.idx").stdout.splitlines()
    assert f"{kl:.3g}" in first and "HFM" in first and len(rest) < 25
    assert "hfm.mean_level" in abstrata("hfm", "images.idx", "--all").stdout
    # Beta(4, 8) has the mean 1/3 and the standard deviation 0.1307.
    assert "the rate is 0.33±0.13" in abstrata("rate", 3, 10).stdout.splitlines()[0]


def test_pooled_files_equal_one_study_of_all_their_seeds(images):
    run_images("whole.h5")
    run_images("first.h5", "seeds=[1,2]")
    Path("images.idx").rename("moved.idx")
    run_images("second.h5", "seeds=[2,3]", "data.images.source=moved.idx")
    pooled = summary("first.h5", "second.h5", "first.h5", "--csv").stdout
    assert pooled == summary("whole.h5", "--csv").stdout


def test_files_that_train_networks_on_different_data_sets_are_pooled(images):
    write_images("others.idx", seed=2)
    both = ["seeds=1", "data.others.source=others.idx"]
    run_images("whole.h5", *both)
    run_images("first.h5", *both, "network.data=images")
    run_images("second.h5", *both, "network.data=others")
    pooled = csv_rows(summary("first.h5", "second.h5", "--csv").stdout)
    assert all(row in pooled for row in csv_rows(summary("whole.h5", "--csv").stdout))


def test_unlike_settings_or_data_are_not_pooled(images):
    run_images("first.h5", "seeds=[1]")
    run_images("longer.h5", "seeds=[2]", "training.epochs=3")
    write_images("images.idx", seed=2)
    run_images("other.h5", "seeds=[2]")
    for name, key in [("longer.h5", "training.epochs is '2'"), ("other.h5", "data.images.source")]:
        refusal = summary("first.h5", name, code=2)
        assert key in refusal.stderr and name in refusal.stderr
        assert refusal.stdout == ""


def test_stacks_of_other_seeds_are_pooled_only_if_read_alike():
    for seed in (1, 2):
        write_images(f"{seed}.idx", seed=seed)
    Path("study.toml").write_text('layers.own.files = ["{seed}.idx"]')
    run_images("first.h5", "seeds=[1]")
    run_images("alike.h5", "seeds=[2]")
    run_images("fewer.h5", "seeds=[2]", "layers.own.units=9")
    assert "seeds 1-2" in summary("first.h5", "alike.h5").stdout
    assert "layers.own.units" in summary("first.h5", "fewer.h5", code=2).stderr


def test_a_failed_task_is_shown_with_its_message_beside_the_other_results():
    write_toy_study(seeds=3, links=2)
    Path("trap-2-1").touch()
    toy(code=1)
    text = summary("study.h5", code=1).stdout
    assert "4 of 6 tasks done" in text and "1 failed" in text
    assert "seed 2, layer 1: caught in trap-2-1" in text
    assert "toy.value" in text


def test_verify_names_a_task_with_one_changed_bit_and_the_next_run_mends_it():
    write_toy_study(seeds=2)
    toy()
    assert "intact" in summary("study.h5", "--verify").stdout
    with h5py.File("study.h5") as file:
        offset = file["toy/2/1/words"].id.get_offset()
    content = bytearray(Path("study.h5").read_bytes())
    content[offset] ^= 1
    Path("study.h5").write_bytes(content)
    report = summary("study.h5", "--verify", code=1).stdout
    assert "1 damaged task" in report and "seed 2" in report
    toy()
    summary("study.h5", "--verify")


@pytest.mark.parametrize("stopped", [False, True])
def test_watch_follows_a_job_until_it_ends(stopped):
    write_toy_study(seeds=2, steps=10000 if stopped else 100, step_seconds=0.01)
    job = start("abstrata-toy")
    try:
        wait_until(Path("study.h5").exists)
        words = command("abstrata-summary", "study.h5", "--watch", "--csv")
        watch = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert watch.stderr.readline().startswith("toy ")
        if stopped:
            assert "a job is running" in summary("study.h5").stdout
            job.send_signal(signal.SIGTERM)
        assert watch.wait(timeout=90) == (75 if stopped else 0)
        assert ("100%  2/2" in watch.stderr.read()) != stopped
        assert len(csv_rows(watch.stdout.read())) == (0 if stopped else 6)
    finally:
        job.terminate()
        job.wait()


def test_a_file_that_holds_no_results_is_refused_by_name():
    Path("notes.txt").write_text("not results")
    for name in ["notes.txt", "missing.h5"]:
        assert name in summary(name, code=2).stderr
