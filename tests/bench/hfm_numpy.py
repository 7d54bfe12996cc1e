"""The HFM fit in NumPy: the same gauge search and the same fit of every k as abstrata's."""

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.bool_]
Whole = NDArray[np.int64]
Words = NDArray[np.uint64]
Real = NDArray[np.float64]
Gauge = tuple[Whole, Bits]  # The units from the top position down, and each one's absent value.


def pack(bits: Bits) -> Words:
    packed = np.packbits(bits, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)


def count(words: Words) -> Whole:
    return np.asarray(np.bitwise_count(words).sum(axis=-1, dtype=np.uint32), np.int64)


class States:
    """A sample by rows, and by unit as masks of the rows that have 0 and that have 1."""

    def __init__(self, rows: Bits) -> None:
        self.rows = rows
        self.all = pack(np.ones((1, len(rows)), bool))[0]
        padded = np.pad(rows, ((0, -len(rows) % 64), (0, 0))).view(np.uint8)
        weights = 2 ** np.arange(8, dtype=np.uint8)[::-1]
        packed = np.einsum("ijk,j->ik", padded.reshape(-1, 8, rows.shape[1]), weights)
        ones = np.ascontiguousarray(packed.T).view(np.uint64)
        self.masks = np.stack([ones ^ self.all, ones])

    def absent_masks(self, gauge: Gauge) -> Words:
        order, absent = gauge
        return np.asarray(self.masks[absent[order].astype(int), order])


def distinct_rows(rows: Bits) -> tuple[Whole, Whole]:
    """The first row of each distinct state, and its count."""
    words = pack(rows)
    mixers = np.random.default_rng(0).integers(2**63, size=words.shape[1], dtype=np.uint64) * 2 + 1
    keys = (words ^ (words >> 32)) @ mixers
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return first, counts


def running_and(masks: Words) -> Words:
    """In place, and quicker than `np.bitwise_and.accumulate` along the first axis."""
    for step in range(1, len(masks)):
        masks[step] &= masks[step - 1]
    return masks


def greedy_gauge(states: States, flips: Bits | None) -> Gauge:
    units = states.rows.shape[1]
    mask, kept, ones = states.all, len(states.rows), count(states.masks[1])
    order, absent, left = list[int](), np.empty(units, bool), np.arange(units)[::-1]
    while len(left) > 0:
        absent[left] = 2 * ones[left] > kept if flips is None else flips[left]
        keeps = np.where(absent[left], ones[left], kept - ones[left])
        best = keeps.argmax()
        chosen = keeps == kept if keeps[best] == kept else left == left[best]
        order.extend(left[chosen])
        before, mask = mask, mask & states.masks[int(absent[left[best]]), left[best]]
        left, gone, kept = left[~chosen], kept - keeps[best], keeps[best]
        if 15 * gone > len(states.rows) // 8:
            ones[left] = count(states.masks[1, left] & mask)
        elif gone > 0:
            rows = np.flatnonzero(np.unpackbits((before ^ mask).view(np.uint8)).view(bool))
            ones -= states.rows.take(rows, axis=0).view(np.uint8).sum(axis=0, dtype=np.uint32)
    return np.array(order), absent


def postpone(states: States, gauge: Gauge, kept: Whole, step: int, mask: Words) -> None:
    order, absent = gauge
    pieces = []
    for first in range(step + 1, len(order), 24):
        masks = states.absent_masks((order[first : first + 24], absent))
        masks[0] &= mask
        pieces.append(count(running_and(masks)))
        mask = masks[-1]
        if pieces[-1][-1] == kept[first + len(masks) - 1]:
            break
    without = np.concatenate(pieces)
    gains = (without - kept[step : step + len(without)]).cumsum()
    passed = gains.argmax() + 1
    if gains[passed - 1] > 0:
        kept[step : step + passed] = without[:passed]
        order[step : step + passed + 1] = np.roll(order[step : step + passed + 1], -1)


def improve_order(states: States, gauge: Gauge) -> int:
    """Returns the sum of the kept rows over the steps."""
    while True:
        masks = running_and(states.absent_masks(gauge))
        kept = count(masks)
        before = kept.sum()
        for step in np.flatnonzero(np.diff(kept[:-1], prepend=len(states.rows)))[::-1]:
            postpone(states, gauge, kept, step, masks[step - 1] if step > 0 else states.all)
        if kept.sum() - before < 1e-3 * len(states.rows):
            return int(kept.sum())


def searched_gauge(states: States, first: Whole, counts: Whole) -> Gauge:
    gauges = [greedy_gauge(states, None)]
    frequent = np.flatnonzero(1000 * counts >= len(states.rows))
    ranked = frequent[np.lexsort((first[frequent], -counts[frequent]))]
    for state in states.rows[first[ranked[:8]]]:
        if (state != gauges[0][1]).any():
            gauges.append(greedy_gauge(states, state))
    return max(gauges, key=lambda gauge: improve_order(states, gauge))


def exact_gauge(states: Bits, counts: Whole) -> Gauge:
    """The longest path through the 3^n partial choices of units and values."""
    units = states.shape[1]
    places = 3 ** np.arange(units)
    sums, taken = np.zeros(3**units, np.int64), np.zeros(3**units, np.int8)
    sums[(states + 1) @ places] = counts
    for place in places:
        by_digit = sums.reshape(-1, 3, place)
        by_digit[:, 0] += by_digit[:, 1] + by_digit[:, 2]
        taken.reshape(-1, 3, place)[:, 1:] += 1
    kept, sums = sums, np.zeros_like(sums)
    for size in range(1, units + 1):
        choices = np.flatnonzero(taken == size).astype(np.int32)
        best = np.zeros(len(choices), np.int64)
        for step in places.tolist():
            np.maximum(best, sums.take(choices - choices // step % 3 * step), out=best)
        sums[choices] = best + kept[choices]
    choice = int(sums.argmax())
    absent, order = choice // places % 3 == 2, list[int]()
    while choice > 0:
        parts = choice // places % 3 * places
        order.insert(0, int(np.where(parts > 0, sums[choice - parts], -1).argmax()))
        choice -= parts[order[0]]
    return np.array(order), absent


def cross_entropies(levels: Whole) -> Real:
    """In bits, of the best g at each k, by bisection on x = ln 2 - g."""
    units = len(levels) - 1
    k = np.arange(units)
    top = units - k
    target = levels[:0:-1].cumsum().cumsum()[::-1] / levels.sum()
    low, high = np.full(units, -64.0), np.full(units, 63.1)
    for _ in range(37):
        x = (low + high) / 2
        decay = -np.abs(x)
        upper = np.maximum(x, top * x) + np.log(np.expm1(top * decay) / np.expm1(decay))
        log_sum = np.logaddexp(np.log(2), upper)
        mean = (top + 1 + top / np.tanh(top * x / 2) - 1 / np.tanh(x / 2)) / 2
        too_high = np.exp(upper - log_sum) * mean > target
        low, high = np.where(too_high, low, x), np.where(too_high, x, high)
    return np.asarray(((np.log(2) - x) * target + log_sum) / np.log(2) + k - 1)


def fit(rows: Bits, greedy_only: bool = False) -> dict[str, float]:
    states = States(rows)
    first, counts = distinct_rows(rows)
    if greedy_only:
        gauge = greedy_gauge(states, None)
    elif rows.shape[1] <= 12:
        gauge = exact_gauge(rows[first], counts)
    else:
        gauge = searched_gauge(states, first, counts)
    kept = count(running_and(states.absent_masks(gauge)))
    levels = np.diff(kept[::-1], prepend=0, append=len(rows))
    kl = cross_entropies(levels) - counts @ np.log2(len(rows) / counts) / len(rows)
    return {"level": rows.shape[1] - kept.sum() / len(rows), "kl": kl[0]}
