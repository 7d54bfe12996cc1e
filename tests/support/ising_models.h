#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/ising/model.h"
#include "core/random.h"

// Plain twins of the Ising code, which share nothing with it but the model's type.
namespace abstrata {

/// Spins with normal fields, and couplings of `strength` / sqrt(units).
inline IsingModel random_ising_model(size_t units, double strength, uint64_t seed) {
  Random random(RandomKey{}.with("planted").with(seed));
  IsingModel model{{Matrix<double>(units, units)}};
  for (size_t i = 0; i < units; ++i) {
    model.terms.pairs(i, i) += 0.6 * random.normal();
    for (size_t j = 0; j < i; ++j) {
      const double coupling = strength * random.normal() / std::sqrt(units);
      model.terms.pairs(i, j) = model.terms.pairs(j, i) = 4 * coupling;
      model.terms.pairs(i, i) -= 2 * coupling;
      model.terms.pairs(j, j) -= 2 * coupling;
    }
  }
  return model;
}

inline double plain_exponent(const Matrix<double>& terms, std::span<const uint64_t> state) {
  double sum = 0;
  for_each_set_bit(state, [&](size_t i) {
    for_each_set_bit(state, [&](size_t j) { sum += j <= i ? terms(i, j) : 0; });
  });
  return sum;
}

inline double plain_exponent(const IsingModel& model, std::span<const uint64_t> state) {
  size_t count = 0;
  for_each_set_bit(state, [&](size_t i) { count += std::ranges::count(model.uncounted, i) == 0; });
  return plain_exponent(model.terms.pairs, state) +
         (model.terms.counts.empty() ? 0 : model.terms.counts[count]);
}

/// The same with a normal term for each count of active units.
inline IsingModel with_count_terms(IsingModel model, double strength) {
  Random random(RandomKey{}.with("counts"));
  for (size_t count = 0; count + model.uncounted.size() <= model.units(); ++count) {
    model.terms.counts.push_back(strength * random.normal());
  }
  return model;
}

struct PlainIsingSums {
  explicit PlainIsingSums(const IsingModel& model) : moments(model.units(), model.units()) {
    double z = 0;
    for (uint64_t state = 0; state < uint64_t{1} << model.units(); ++state) {
      z += probabilities.emplace_back(std::exp(plain_exponent(model, {&state, 1})));
    }
    log_z = std::log(z);
    for (uint64_t state = 0; state < probabilities.size(); ++state) {
      probabilities[state] /= z;
      for_each_set_bit({&state, 1}, [&](size_t i) {
        for_each_set_bit({&state, 1}, [&](size_t j) { moments(i, j) += probabilities[state]; });
      });
    }
  }

  double entropy() const {
    double sum = 0;
    for (const double p : probabilities) sum -= p > 0 ? p * std::log(p) : 0;
    return sum;
  }

  std::vector<double> count_shares() const {
    std::vector<double> shares(moments.rows + 1);
    for (uint64_t state = 0; state < probabilities.size(); ++state) {
      shares[std::popcount(state)] += probabilities[state];
    }
    return shares;
  }

  std::vector<double> probabilities;
  Moments moments;
  double log_z;
};

/// How many standard deviations the chi-square of `rows` lies above its mean under `probabilities`.
inline double chi_square_excess(const BitMatrix& rows, std::span<const double> probabilities) {
  std::vector<double> counts(probabilities.size());
  for (const uint64_t state : rows.words()) ++counts[state];
  double sum = 0;
  for (size_t state = 0; state < counts.size(); ++state) {
    const double expected = probabilities[state] * static_cast<double>(rows.rows());
    sum += std::pow(counts[state] - expected, 2) / expected;
  }
  const auto freedom = static_cast<double>(counts.size() - 1);
  return (sum - freedom) / std::sqrt(2 * freedom);
}

/// Every eighth sweep of one Gibbs chain.
inline BitMatrix plain_gibbs_rows(const IsingModel& model, size_t rows, uint64_t seed) {
  Random random(RandomKey{}.with("rows").with(seed));
  BitMatrix states(rows, model.units());
  std::vector<bool> on(model.units());
  std::vector<double> fields;
  for (size_t i = 0; i < on.size(); ++i) fields.push_back(model.terms.pairs(i, i));
  for (size_t row = 0; row < rows; ++row) {
    for (size_t update = 0; update < on.size() * (row == 0 ? 100 : 8); ++update) {
      const size_t i = update % on.size();
      if (random.bernoulli(1 / (1 + std::exp(-fields[i]))) == on[i]) continue;
      on[i] = !on[i];
      const double sign = on[i] ? 1 : -1;
      const double own = fields[i];
      const std::span<const double> couplings = model.terms.pairs.row(i);
      for (size_t j = 0; j < fields.size(); ++j) fields[j] += sign * couplings[j];
      fields[i] = own;
    }
    for (size_t i = 0; i < on.size(); ++i) states.set(row, i, on[i]);
  }
  return states;
}

/// Each row repeats the one before it with the chance `memory`.
inline BitMatrix with_memory(BitMatrix rows, double memory, uint64_t seed) {
  Random random(RandomKey{}.with("memory").with(seed));
  for (size_t row = 1; row < rows.rows(); ++row) {
    if (random.bernoulli(memory)) std::ranges::copy(rows.row(row - 1), rows.row(row).begin());
  }
  return rows;
}

/// Wald's statistic for each parameter: the mean square of the fit's errors in standard errors. An
/// ideal fit gives 1, give or take sqrt(2 / parameters).
inline double wald_ratio(const IsingModel& fitted, const IsingModel& planted,
                         const BitMatrix& rows) {
  Matrix<double> errors = fitted.terms.pairs;
  for (size_t i = 0; i < errors.values.size(); ++i)
    errors.values[i] -= planted.terms.pairs.values[i];
  double sum = 0;
  double squares = 0;
  for (size_t row = 0; row < rows.rows(); ++row) {
    const double change = plain_exponent(errors, rows.row(row));
    sum += change;
    squares += change * change;
  }
  const auto units = static_cast<double>(planted.units());
  return (squares - sum * sum / static_cast<double>(rows.rows())) / (units * (units + 1) / 2);
}

/// Copies of one hidden bit, each wrong with the chance `noise`.
inline BitMatrix noisy_copies(size_t rows, size_t units, double noise, uint64_t seed) {
  Random random(RandomKey{}.with("copies").with(seed));
  BitMatrix states(rows, units);
  for (size_t row = 0; row < rows; ++row) {
    const bool hidden = random.bernoulli(0.35);
    for (size_t i = 0; i < units; ++i) states.set(row, i, hidden != random.bernoulli(noise));
  }
  return states;
}

}  // namespace abstrata
