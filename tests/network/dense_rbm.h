#pragma once

// The oracle: an RBM in plain double precision, by enumeration. It shares no code with the library.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "network/rbm.h"
#include "support/inputs.h"

namespace abstrata::dense {

using Values = std::vector<double>;

/// Every parameter from N(0, `spread`^2).
inline Rbm random_rbm(size_t inputs, size_t units, double spread, uint64_t seed) {
  Rbm rbm{Matrix<float>(inputs, units), std::vector<float>(inputs), std::vector<float>(units)};
  Random random(test_key(seed).with("rbm"));
  for (auto* values : {&rbm.weights.values, &rbm.visible_bias, &rbm.hidden_bias}) {
    for (float& value : *values) value = static_cast<float>(spread * random.normal());
  }
  return rbm;
}

inline Values state_of(uint64_t number, size_t size) {
  Values state(size);
  for (size_t i = 0; i < size; ++i) state[i] = (number >> i) % 2;
  return state;
}

inline Values row_of(const BitMatrix& bits, size_t row) {
  Values state(bits.columns());
  for (size_t i = 0; i < state.size(); ++i) state[i] = bits(row, i) ? 1 : 0;
  return state;
}

/// ln p(v, h) + ln Z.
inline double log_weight(const Rbm& rbm, const Values& v, const Values& h) {
  double sum = 0;
  for (size_t j = 0; j < h.size(); ++j) sum += rbm.hidden_bias[j] * h[j];
  for (size_t i = 0; i < v.size(); ++i) {
    sum += rbm.visible_bias[i] * v[i];
    for (size_t j = 0; j < h.size(); ++j) sum += v[i] * rbm.weights(i, j) * h[j];
  }
  return sum;
}

inline Values hidden_probabilities(const Rbm& rbm, const Values& v) {
  Values result(rbm.hidden_bias.begin(), rbm.hidden_bias.end());
  for (size_t j = 0; j < result.size(); ++j) {
    for (size_t i = 0; i < v.size(); ++i) result[j] += v[i] * rbm.weights(i, j);
    result[j] = 1 / (1 + std::exp(-result[j]));
  }
  return result;
}

/// The weight of every joint state, visible by hidden, with their sums.
struct JointStates {
  explicit JointStates(const Rbm& rbm)
      : weights(size_t{1} << rbm.inputs(), size_t{1} << rbm.units()),
        visible(weights.rows),
        hidden(weights.columns) {
    for (size_t v = 0; v < weights.rows; ++v) {
      for (size_t h = 0; h < weights.columns; ++h) {
        weights(v, h) =
            std::exp(log_weight(rbm, state_of(v, rbm.inputs()), state_of(h, rbm.units())));
        visible[v] += weights(v, h);
        hidden[h] += weights(v, h);
        z += weights(v, h);
      }
    }
  }

  Values visible_law() const {
    Values law = visible;
    for (double& p : law) p /= z;
    return law;
  }

  /// The law of the visible state after `steps` Gibbs steps from `law`.
  Values after_steps(Values law, size_t steps) const {
    for (size_t step = 0; step < steps; ++step) {
      Values next(law.size());
      for (size_t h = 0; h < weights.columns; ++h) {
        double p = 0;
        for (size_t v = 0; v < law.size(); ++v) p += law[v] * weights(v, h) / visible[v];
        for (size_t v = 0; v < law.size(); ++v) next[v] += p * weights(v, h) / hidden[h];
      }
      law = std::move(next);
    }
    return law;
  }

  Matrix<double> weights;
  Values visible;
  Values hidden;
  double z = 0;
};

/// How often each state occurs among rows of under 64 bits.
inline Values frequencies(const BitMatrix& rows) {
  Values law(size_t{1} << rows.columns());
  for (const uint64_t state : rows.words()) law[state] += 1.0 / rows.rows();
  return law;
}

/// Expects independent `rows` to follow `law`, state by state, within 4.5 standard errors.
inline void expect_drawn_from(const BitMatrix& rows, const Values& law) {
  const Values found = frequencies(rows);
  for (size_t state = 0; state < law.size(); ++state) {
    const double error = std::sqrt((law[state] + 1.0 / rows.rows()) / rows.rows());
    EXPECT_NEAR(found[state], law[state], 4.5 * error) << "state " << state;
  }
}

/// Rows that are noisy copies of three patterns.
inline BitMatrix patterned_rows(size_t rows, size_t columns, uint64_t seed) {
  const BitMatrix patterns = random_bits(3, columns, 0.4, seed);
  BitMatrix bits = random_bits(rows, columns, 0.1, seed + 1000);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < bits.words_per_row(); ++i) bits.row(row)[i] ^= patterns.row(row % 3)[i];
  }
  return bits;
}

/// The weight of each cluster: of the hidden states whose mean row is nearest to its centre.
inline Values cluster_shares(const Rbm& rbm, const BitMatrix& centres) {
  Values shares(centres.rows());
  double total = 0;
  for (size_t state = 0; state < size_t{1} << rbm.units(); ++state) {
    const Values h = state_of(state, rbm.units());
    double log_p = std::inner_product(h.begin(), h.end(), rbm.hidden_bias.begin(), 0.0);
    Values distances(centres.rows());
    for (size_t i = 0; i < rbm.inputs(); ++i) {
      const double odds = std::exp(std::inner_product(h.begin(), h.end(), &rbm.weights(i, 0),
                                                      static_cast<double>(rbm.visible_bias[i])));
      log_p += std::log1p(odds);
      for (size_t c = 0; c < centres.rows(); ++c)
        distances[c] += (centres(c, i) ? 1 : odds) / (1 + odds);
    }
    shares[std::ranges::min_element(distances) - distances.begin()] += std::exp(log_p);
    total += std::exp(log_p);
  }
  for (double& share : shares) share /= total;
  return shares;
}

/// An RBM whose units are nearly all off or, with the probability `on`, nearly all on.
struct TwoModes {
  /// But for the log-odds in the hidden biases, turning every unit over keeps the energy.
  TwoModes(size_t inputs, double on, size_t units = 4, double pull = 4)
      : rbm(random_rbm(inputs, units, 0.1 * pull / units, 1)) {
    rbm.visible_bias.assign(inputs, 0);
    rbm.hidden_bias.assign(units, static_cast<float>(std::log(on / (1 - on)) / units));
    for (size_t i = 0; i < inputs; ++i) {
      for (size_t j = 0; j < units; ++j) {
        const float weight = rbm.weights(i, j) += static_cast<float>(pull / units);
        rbm.visible_bias[i] -= weight / 2;
        rbm.hidden_bias[j] -= weight / 2;
      }
    }
  }

  static double share_on(const BitMatrix& rows) {
    double count = 0;
    for (size_t row = 0; row < rows.rows(); ++row) {
      count += 2 * count_ones(rows.row(row)) > rows.columns() ? 1 : 0;
    }
    return count / rows.rows();
  }

  Rbm rbm;
};

}  // namespace abstrata::dense
