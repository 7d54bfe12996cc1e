"""The help, the answers to misspellings, and the Python examples in docs/."""

import re
import sys
from pathlib import Path

import numpy as np
from programs import ROOT, abstrata, command, run, summary, write_images


def all_commands():
    names = re.findall(r"^  ([a-z]+)  +\S", abstrata("--help").stdout, re.MULTILINE)
    assert {"run", "fetch", "sample", "hfm", "ising", "spectrum", "assemblies"} < set(names)
    return [*(["abstrata", name] for name in names), ["abstrata-summary"]]


def test_every_help_has_an_example_that_uses_its_own_options():
    assert "Example:\n" in abstrata("--help").stdout
    for words in all_commands():
        options, example = run(command(*words, "--help")).stdout.split("\nExample:\n")
        assert " ".join(words) in example
        assert set(re.findall(r"--[a-z-]+", example)) <= set(re.findall(r"--[a-z-]+", options))


def test_every_command_gives_the_projects_version():
    version = re.search(r"project\([^)]*VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    for words in [["abstrata"], *all_commands()]:
        assert run(command(*words, "--version")).stdout.startswith(f"abstrata {version} ")


def test_a_misspelt_command_or_option_gets_the_nearest():
    assert "Did you mean 'spectrum'?" in abstrata("spectrm", code=2).stderr
    assert "Did you mean '--report'?" in summary("a.h5", "--reprot=out", code=2).stderr
    for words in all_commands():
        options = re.findall(r"^  (?:-\w \[ )?(--[a-z-]+)", run(command(*words, "-h")).stdout, re.M)
        longest = max(options, key=len)
        refusal = run(command(*words, longest[:3] + longest[4:]), code=2).stderr
        assert f"Did you mean '{longest}'?" in refusal


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_python_examples_in_the_docs_run():
    Path("study.toml").write_text(code_blocks(ROOT / "docs/studies.md", "toml")[0])
    bits, _ = write_images("images.idx")
    smaller = ["data.fashion.source=images.idx", "network.layers=[20, 8, 4]"]
    abstrata("run", "study.toml", *(f"--set={setting}" for setting in smaller))
    Path("study.csv").write_text(summary("study.h5", "--csv").stdout)
    summary("study.h5", "--export", "arrays")
    np.savetxt("votes.txt", bits[:, :9], fmt="%d")
    abstrata("ising", "votes.txt", "-o", "votes.h5")
    examples = [code for page in ROOT.glob("docs/*.md") for code in code_blocks(page, "python")]
    assert len(examples) >= 4
    for code in examples:
        run([sys.executable, "-c", code])
