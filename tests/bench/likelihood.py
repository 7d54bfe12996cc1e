"""The time to a good RBM: the default method against the best plain recipe, each on one core.

    likelihood.py mnist|fashion-mnist|emnist-letters|FILE UNITS RECIPE_EPOCHS [--jax] [EPOCHS...]

Images are binarised by random thresholds, and a file of bits has a fifth held out. The recipe is
centred PCD-5 with batches of 64 and a rate that falls from 0.2 to 0. abstrata trains by it, and
with --jax so does JAX in bfloat16, on the same rows. The default method runs for each of EPOCHS,
where 0 is its own choice. abstrata scores them all. Its times are whole processes.
"""

import csv
import io
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from harness import BIN, measure, use_one_core

RECIPE = {"method": "pcd", "centred": "true", "steps": 5, "rate": 0.2, "final_rate": 0}


def score(name: str, study: Path, keys: dict[str, object], seconds: float | None = None) -> None:
    results = study.with_name("results.h5")
    results.unlink(missing_ok=True)
    run: list[str | Path] = [BIN / "abstrata", "run", study, "-o", results, "--threads=1"]
    run += [f"--set={key}={value}" for key, value in keys.items()]
    usage = measure(run, timeout=3600)
    measure([*run, "--set=analysis.run=likelihood"])
    table = csv.DictReader(
        io.StringIO(measure([BIN / "abstrata-summary", results, "--csv"]).output)
    )
    found = {row["quantity"]: float(row["value"]) for row in table}
    reverse = found.get("likelihood.log_z_reverse", found["likelihood.log_z"])
    print(
        f"{name:22}{seconds or usage.cpu_seconds:7.1f} CPU s, test {found['likelihood.test']:8.2f},"
        f" reverse less forward ln Z {reverse - found['likelihood.log_z']:+.2f}",
        flush=True,
    )


def main(source: str, units: str, recipe_epochs: str, *words: str) -> None:
    use_one_core()
    is_file = Path(source).exists()
    reading = "hold_out = true" if is_file else "threshold = 'random'"
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(
            f"network.layers = [{units}]\nanalysis.run = []\nsamples.count = 0\n"
            f"[data.x]\nsource = '{Path(source).resolve() if is_file else source}'\n{reading}\n"
        )
        recipe = {f"training.{key}": value for key, value in RECIPE.items()}
        score(f"recipe, {recipe_epochs} epochs", study, recipe | {"training.epochs": recipe_epochs})
        if "--jax" in words:
            from training_jax import train_by_recipe

            with h5py.File(Path(folder, "results.h5")) as file:
                columns = len(file["networks/x/base/seed_1/layer_1/visible_bias"])
                rows = np.unpackbits(file["data/x/states"][:], axis=1, count=columns)
            arrays, seconds = train_by_recipe(rows, int(units), int(recipe_epochs))
            weights = Path(folder, "jax.npz")
            np.savez(weights, weights=arrays[0], visible_bias=arrays[1], hidden_bias=arrays[2])
            score("the same in JAX", study, {"network.weights": weights}, seconds)
        for epochs in [int(word) for word in words if word != "--jax"]:
            name = f"default, {epochs} epochs" if epochs else "default"
            score(name, study, {"training.epochs": epochs} if epochs else {})


if __name__ == "__main__":
    main(*sys.argv[1:])
