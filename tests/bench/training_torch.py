"""Prints the seconds that PyTorch takes for an update of each layer in turn. See training.py."""

import json
import statistics
import sys
import time
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor


def draw(probabilities: Tensor) -> Tensor:
    """Faster than torch.bernoulli."""
    return torch.rand_like(probabilities).lt_(probabilities)


class Machine:
    """Weights are float32; the products are made in `dtype`."""

    def __init__(self, inputs: int, units: int, dtype: torch.dtype, settings: dict[str, Any]):
        self.weights = 0.01 * torch.randn(inputs, units)
        self.visible_bias = torch.zeros(inputs)
        self.hidden_bias = torch.zeros(units)
        self.input_means = torch.full((inputs,), 0.2)
        self.chains = draw(torch.full((settings["batch"], inputs), 0.2, dtype=dtype))
        self.dtype = dtype
        self.settings = settings

    def update(self, data: Tensor) -> None:
        weights = self.weights.to(self.dtype)
        visible_bias = self.visible_bias.to(self.dtype)
        hidden_bias = self.hidden_bias.to(self.dtype)
        hidden = positive = torch.addmm(hidden_bias, data, weights).sigmoid_()
        if self.settings["method"] == "pcd":
            hidden = torch.addmm(hidden_bias, self.chains, weights).sigmoid_()
        for _ in range(self.settings["steps"]):
            self.chains = draw(torch.addmm(visible_bias, draw(hidden), weights.T).sigmoid_())
            hidden = torch.addmm(hidden_bias, self.chains, weights).sigmoid_()
        self.ascend(data, positive, self.chains, hidden)

    def ascend(self, data: Tensor, positive: Tensor, chains: Tensor, negative: Tensor) -> None:
        rate = 0.01 / len(data)
        visible = torch.cat((data, chains))
        visible_step, hidden_step = (data - chains).sum(0), (positive - negative).sum(0)
        if self.settings["centred"]:
            unit_means = positive.mean(0)
            hidden = torch.cat((positive - unit_means, unit_means - negative))
            gradient = (visible - self.input_means).T @ hidden
            visible_step -= gradient @ unit_means
            hidden_step -= self.input_means @ gradient
            self.weights.add_(gradient, alpha=rate)
        elif self.dtype == torch.float32:
            self.weights.addmm_(visible.T, torch.cat((positive, -negative)), alpha=rate)
        else:
            self.weights.add_(visible.T @ torch.cat((positive, -negative)), alpha=rate)
        self.visible_bias.add_(visible_step, alpha=rate)
        self.hidden_bias.add_(hidden_step, alpha=rate)


def update_seconds(inputs: int, units: int, dtype: torch.dtype, settings: dict[str, Any]) -> float:
    machine = Machine(inputs, units, dtype, settings)
    data = draw(torch.full((4096, inputs), 0.2, dtype=dtype))
    times: list[float] = []
    while len(times) < 5 or (len(times) < 200 and sum(times) < 1.5):
        rows = torch.randint(len(data), (settings["batch"],))
        start = time.process_time()
        machine.update(data[rows])
        times.append(time.process_time() - start)
    return statistics.median(times)


def main() -> None:
    dtype, widths, settings = getattr(torch, sys.argv[1]), *map(json.loads, sys.argv[2:])
    torch.set_num_threads(1)
    with torch.inference_mode():
        print(sum(update_seconds(*sides, dtype, settings) for sides in pairwise(widths)))


if __name__ == "__main__":
    main()
