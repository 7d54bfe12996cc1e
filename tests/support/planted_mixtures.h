#pragma once

// Sources of rows whose entropy is known, at any width.

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "analysis/models/bounds.h"
#include "core/random.h"

namespace abstrata {

inline double coin_entropy(double p) { return -p * std::log2(p) - (1 - p) * std::log2(1 - p); }

/// The states of a layer, with the log-odds that each row was drawn from.
struct PlantedLayer {
  MixtureSource source() const {
    const auto of_rows = [this](size_t pass, size_t first, size_t count) {
      Matrix<float> rows(count, states.columns());
      for (size_t row = 0; row < count; ++row) write_log_odds(pass, first + row, rows.row(row));
      return rows;
    };
    return {of_rows, most_passes, recording};
  }

  void draw_states(size_t rows, size_t units, RandomKey key) {
    states = BitMatrix(rows, units);
    Random random(key.with("states"));
    std::vector<float> log_odds(units);
    for (size_t row = 0; row < rows; ++row) {
      write_log_odds(0, row, log_odds);
      for (size_t unit = 0; unit < units; ++unit) {
        states.set(row, unit, random.bernoulli(1 / (1 + std::exp(-log_odds[unit]))));
      }
    }
  }

  std::function<void(size_t pass, size_t row, std::span<float>)> write_log_odds;
  BitMatrix states;
  double entropy = 0;  ///< In bits.
  size_t most_passes = 1;
  bool recording = false;
};

/// The entropy of a mixture of a few products of at most 16 units, by enumeration.
inline double enumerated_entropy(const Matrix<float>& log_odds, std::span<const double> weights) {
  std::vector<double> mixture(size_t{1} << log_odds.columns);
  for (size_t part = 0; part < log_odds.rows; ++part) {
    std::vector<double> product{weights[part]};
    for (const float x : log_odds.row(part)) {
      const double on = 1 / (1 + std::exp(-static_cast<double>(x)));
      for (size_t i = 0, size = product.size(); i < size; ++i) {
        product.push_back(product[i] * on);
        product[i] *= 1 - on;
      }
    }
    for (size_t state = 0; state < mixture.size(); ++state) mixture[state] += product[state];
  }
  double entropy = 0;
  for (const double p : mixture) entropy -= p > 0 ? p * std::log2(p) : 0;
  return entropy;
}

/// Groups of 10 units, each a mixture of 4 products. The first `varied` groups choose theirs
/// independently, and the others have only one. A choice lasts for `stay` rows on average.
inline PlantedLayer planted_mixture(size_t rows, size_t units, size_t varied, double stay,
                                    RandomKey key) {
  Random random(key);
  PlantedLayer layer{.recording = stay > 1};
  std::vector<Matrix<float>> groups(units / 10);
  Matrix<uint8_t> choices(rows, groups.size());
  for (size_t group = 0; group < groups.size(); ++group) {
    const size_t parts = group < varied ? 4 : 1;
    groups[group] = Matrix<float>(parts, 10);
    for (float& x : groups[group].values) x = static_cast<float>(2 * random.normal());
    layer.entropy += enumerated_entropy(groups[group], std::vector(parts, 1. / parts));
    for (size_t row = 0; row < rows; ++row) {
      const bool fresh = row == 0 || random.bernoulli(1 / stay);
      choices(row, group) = fresh ? random.below(parts) : choices(row - 1, group);
    }
  }
  layer.write_log_odds = [groups, choices](size_t, size_t row, std::span<float> log_odds) {
    for (size_t group = 0; group < groups.size(); ++group) {
      std::ranges::copy(groups[group].row(choices(row, group)), &log_odds[10 * group]);
    }
  };
  layer.draw_states(rows, units, key);
  return layer;
}

/// A layer that copies its input without fail.
inline PlantedLayer planted_copy(const BitMatrix& states, double entropy) {
  const auto copy = [states](size_t, size_t row, std::span<float> log_odds) {
    for (size_t unit = 0; unit < log_odds.size(); ++unit) {
      log_odds[unit] = states(row, unit) ? 20 : -20;
    }
  };
  return {copy, states, entropy};
}

/// A Markov chain along the units, each of which differs from the last with the chance `change`.
/// The even units are the input, and given those the odd ones are independent.
inline PlantedLayer planted_chain(size_t rows, size_t units, double change, RandomKey key) {
  Random random(key);
  BitMatrix states(rows, units);
  for (size_t row = 0; row < rows; ++row) {
    bool value = random.bernoulli(0.5);
    for (size_t unit = 0; unit < units; ++unit, value = value != random.bernoulli(change)) {
      states.set(row, unit, value);
    }
  }
  const auto link = static_cast<float>(std::log((1 - change) / change));
  const auto given_even = [states, link](size_t, size_t row, std::span<float> log_odds) {
    const auto spin = [&](size_t unit) {
      return unit >= log_odds.size() ? 0.F : states(row, unit) ? 1.F : -1.F;
    };
    for (size_t unit = 0; unit < log_odds.size(); ++unit) {
      log_odds[unit] = unit % 2 == 0 ? 20 * spin(unit) : link * (spin(unit - 1) + spin(unit + 1));
    }
  };
  return {given_even, states, 1 + static_cast<double>(units - 1) * coin_entropy(change)};
}

/// Data of 8 fair coins, a layer of 8 noisy copies, and on top groups of 10 units with random
/// weights, each group with data and copies of its own. Every pass draws the copies anew.
inline PlantedLayer planted_network(size_t rows, size_t units, RandomKey key) {
  Random random(key);
  PlantedLayer layer{.most_passes = 8};
  std::vector<Matrix<float>> groups(units / 10, Matrix<float>(256, 10));
  for (Matrix<float>& group : groups) {
    for (size_t input = 0; input < 8; ++input) {
      for (size_t unit = 0; unit < 10; ++unit) {
        const auto weight = static_cast<float>(random.normal());
        for (size_t state = 0; state < 256; ++state) {
          group(state, unit) += (state >> input) % 2 != 0 ? weight : -weight;
        }
      }
    }
    layer.entropy += enumerated_entropy(group, std::vector(256, 1. / 256));
  }
  layer.write_log_odds = [groups, key](size_t pass, size_t row, std::span<float> log_odds) {
    Random data(key.with("data").with(row));
    Random noise(key.with(pass).with(row));
    for (size_t group = 0; group < groups.size(); ++group) {
      uint64_t flips = noise.bits();
      flips &= flips >> 8;
      std::ranges::copy(groups[group].row((data.bits() ^ flips) % 256), &log_odds[10 * group]);
    }
  };
  layer.draw_states(rows, units, key);
  return layer;
}

/// Fair coins, but each third is the parity of the two before it, wrong one time in ten. No pair is
/// correlated, so the best pairwise model is uniform. The columns are then put in random order.
inline PlantedLayer planted_triplets(size_t rows, size_t units, RandomKey key) {
  Random random(key);
  const std::vector<size_t> place = random.permutation(units);
  BitMatrix states(rows, units);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < units; ++i) {
      states.set(row, place[i],
                 i % 3 < 2 ? random.bernoulli(0.5)
                           : (states(row, place[i - 1]) != states(row, place[i - 2])) !=
                                 random.bernoulli(0.1));
    }
  }
  const size_t triplets = units / 3;
  return planted_copy(
      states, static_cast<double>(units) - static_cast<double>(triplets) * (1 - coin_entropy(0.1)));
}

}  // namespace abstrata
