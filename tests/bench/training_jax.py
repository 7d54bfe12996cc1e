"""Prints the seconds that JAX takes for a CD update of each layer in turn. See training.py."""

import json
import statistics
import sys
import time
from functools import partial
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

UPDATES_IN_CALL = 20
Parameters = tuple[Array, Array, Array]


def update(
    steps: int, parameters: Parameters, batch: tuple[Array, Array]
) -> tuple[Parameters, None]:
    """Parameters are float32; the products are made in the data's type."""
    data, key = batch
    weights, visible_bias, hidden_bias = parameters
    up = weights.astype(data.dtype)
    down = up.T
    product = partial(jnp.matmul, preferred_element_type=jnp.float32)

    def draw(key: Array, probabilities: Array) -> Array:
        # Each hash gives two draws of 16 bits, where jax.random.uniform takes one from it.
        words = jax.random.bits(key, ((probabilities.size + 1) // 2,), jnp.uint32)
        halves = jax.lax.bitcast_convert_type(words, jnp.uint16).ravel()[: probabilities.size]
        return (halves.reshape(probabilities.shape) < 65536 * probabilities).astype(data.dtype)

    def step(state: tuple[Array, Array], keys: Array) -> tuple[tuple[Array, Array], None]:
        hidden = draw(keys[0], state[1])
        visible = draw(keys[1], jax.nn.sigmoid(product(hidden, down) + visible_bias))
        return (visible, jax.nn.sigmoid(product(visible, up) + hidden_bias)), None

    positive = jax.nn.sigmoid(product(data, up) + hidden_bias)
    (chains, negative), _ = jax.lax.scan(step, (data, positive), jax.random.split(key, (steps, 2)))
    hidden = jnp.concatenate((positive, -negative)).astype(data.dtype)
    rate = 0.01 / len(data)
    return (
        weights + rate * product(jnp.concatenate((data, chains)).T, hidden),
        visible_bias + rate * (data - chains).sum(0),
        hidden_bias + rate * (positive - negative).sum(0),
    ), None


@partial(jax.jit, static_argnums=0)
def train(steps: int, parameters: Parameters, batches: Array, key: Array) -> Any:
    keys = jax.random.split(key, len(batches))
    return jax.lax.scan(partial(update, steps), parameters, (batches, keys))[0]


def update_seconds(inputs: int, units: int, dtype: str, settings: dict[str, Any]) -> float:
    key = jax.random.key(1)
    weights = 0.01 * jax.random.normal(key, (inputs, units))
    parameters = (weights, jnp.zeros(inputs), jnp.zeros(units))
    shape = (UPDATES_IN_CALL, settings["batch"], inputs)
    batches = jax.random.bernoulli(key, 0.2, shape).astype(dtype)
    times = []
    for _ in range(6):
        start = time.process_time()
        parameters = train(settings["steps"], parameters, batches, key)
        parameters[0].block_until_ready()
        times.append(time.process_time() - start)
    return statistics.median(times[1:]) / UPDATES_IN_CALL


def main() -> None:
    dtype, widths, settings = sys.argv[1], *map(json.loads, sys.argv[2:])
    print(sum(update_seconds(*sides, dtype, settings) for sides in pairwise(widths)))


if __name__ == "__main__":
    main()
