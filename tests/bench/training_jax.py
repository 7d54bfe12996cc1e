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
import numpy as np
from jax import Array
from numpy.typing import NDArray

UPDATES_IN_CALL = 20
Parameters = tuple[Array, Array, Array]


product = partial(jnp.matmul, preferred_element_type=jnp.float32)


def hidden_means(parameters: Parameters, visible: Array) -> Array:
    """Parameters are float32; the products are made in the type of `visible`."""
    return jax.nn.sigmoid(product(visible, parameters[0].astype(visible.dtype)) + parameters[2])


def gibbs(
    steps: int, parameters: Parameters, start: tuple[Array, Array], key: Array
) -> tuple[Array, Array]:
    """From visible states and their hidden means to the same, `steps` later."""
    dtype = start[0].dtype
    up = parameters[0].astype(dtype)
    down = up.T

    def draw(key: Array, probabilities: Array) -> Array:
        # Each hash gives two draws of 16 bits, where jax.random.uniform takes one from it.
        words = jax.random.bits(key, ((probabilities.size + 1) // 2,), jnp.uint32)
        halves = jax.lax.bitcast_convert_type(words, jnp.uint16).ravel()[: probabilities.size]
        return (halves.reshape(probabilities.shape) < 65536 * probabilities).astype(dtype)

    def step(state: tuple[Array, Array], keys: Array) -> tuple[tuple[Array, Array], None]:
        hidden = draw(keys[0], state[1])
        visible = draw(keys[1], jax.nn.sigmoid(product(hidden, down) + parameters[1]))
        return (visible, jax.nn.sigmoid(product(visible, up) + parameters[2])), None

    visible, means = jax.lax.scan(step, start, jax.random.split(key, (steps, 2)))[0]
    return visible, means


def update(
    steps: int, parameters: Parameters, batch: tuple[Array, Array]
) -> tuple[Parameters, None]:
    data, key = batch
    weights, visible_bias, hidden_bias = parameters
    positive = hidden_means(parameters, data)
    chains, negative = gibbs(steps, parameters, (data, positive), key)
    hidden = jnp.concatenate((positive, -negative)).astype(data.dtype)
    rate = 0.01 / len(data)
    return (
        weights + rate * product(jnp.concatenate((data, chains)).T, hidden),
        visible_bias + rate * (data - chains).sum(0),
        hidden_bias + rate * (positive - negative).sum(0),
    ), None


def centred_update(
    means: Array, state: tuple[Parameters, Array], batch: tuple[Array, Array, Array]
) -> tuple[tuple[Parameters, Array], None]:
    """PCD-5, with the inputs measured from their `means` and the hidden units from the batch's."""
    (parameters, chains), (data, key, rate) = state, batch
    positive = hidden_means(parameters, data)
    chains, negative = gibbs(5, parameters, (chains, hidden_means(parameters, chains)), key)
    centre = positive.mean(0)
    visible = jnp.concatenate((data, chains)) - means
    hidden = jnp.concatenate((positive - centre, centre - negative))
    slope = product(visible.astype(data.dtype).T, hidden.astype(data.dtype))
    # The same as products with `slope`, at far less cost.
    of_visible = (data - chains).astype(jnp.float32).sum(0) - (hidden @ centre) @ visible
    of_hidden = hidden.sum(0) - (visible @ means) @ hidden
    weights, visible_bias, hidden_bias = parameters
    step = rate / len(data)
    moved = weights + step * slope, visible_bias + step * of_visible, hidden_bias + step * of_hidden
    return (moved, chains), None


def train_by_recipe(rows: NDArray[np.uint8], units: int, epochs: int) -> tuple[Parameters, float]:
    """The recipe of likelihood.py, and the CPU seconds of its updates once they are compiled."""
    random, count = np.random.default_rng(1), len(rows) // 64
    means = jnp.clip(rows.mean(0), 1e-4, 1 - 1e-4)
    weights = 0.01 * jax.random.normal(jax.random.key(0), (rows.shape[1], units))
    parameters = (weights, jnp.log(means / (1 - means)), jnp.zeros(units))
    state = (parameters, jnp.asarray(rows[:64], jnp.bfloat16))
    rates = np.linspace(0.2, 0, epochs * count, endpoint=False, dtype=np.float32)
    scan, seconds = None, 0.0
    for epoch, own_rates in enumerate(rates.reshape(epochs, count)):
        shuffled = random.permutation(rows)[: 64 * count].reshape(count, 64, -1)
        keys = jax.random.split(jax.random.key(1 + epoch), count)
        batches = jax.block_until_ready((jnp.asarray(shuffled).astype("bfloat16"), keys, own_rates))
        if scan is None:
            run = jax.jit(partial(jax.lax.scan, partial(centred_update, means)))
            scan = run.lower(state, batches).compile()
        start = time.process_time()
        state = jax.block_until_ready(scan(state, batches)[0])
        seconds += time.process_time() - start
    return state[0], seconds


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
