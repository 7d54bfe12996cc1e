#include "analysis/ising/measures/coupling_errors.h"

#include <algorithm>
#include <numeric>

#include "kernels/floats/matrix_product.h"
#include "system/threads.h"

namespace abstrata {
namespace {

constexpr size_t rows_weighed_at_once = 256;

/// An exponential of which three can be multiplied within the range of a float.
float bounded_exp(double exponent) {
  return std::exp(static_cast<float>(std::clamp(exponent, -25.0, 25.0)));
}

/// Some rows, and how much likelier each would be with one unit flipped.
struct FlipOdds {
  FlipOdds(const Matrix<double>& terms, const BitMatrix& states, std::span<const size_t> rows)
      : signs(rows.size(), terms.rows), odds(signs), inverses(signs) {
    Matrix<double> bits(rows.size(), terms.rows);
    for (size_t row = 0; row < rows.size(); ++row) {
      for_each_set_bit(states.row(rows[row]), [&](size_t i) { bits(row, i) = 1; });
    }
    const Matrix<double> sums = product(bits, terms);
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < terms.rows; ++i) {
        const bool on = bits(row, i) != 0;
        signs(row, i) = on ? 1 : -1;
        odds(row, i) = bounded_exp(on ? -sums(row, i) : sums(row, i) + terms(i, i));
        inverses(row, i) = 1 / odds(row, i);
      }
    }
  }

  Matrix<float> signs;  ///< The spins.
  Matrix<float> odds;
  Matrix<float> inverses;
};

/// Adds to `sums[j]`, for j below `unit`, the curvature of the likelihood along their coupling with
/// all other units held: one over the sum of one over the chances of their four joint values.
void add_curvatures(const Matrix<double>& terms, const FlipOdds& flips, size_t unit,
                    std::span<double> sums) {
  std::vector<float> factors(unit);
  std::vector<float> inverse_factors(unit);
  std::vector<float> found(unit);
  for (size_t j = 0; j < unit; ++j) {
    factors[j] = bounded_exp(terms(unit, j));
    inverse_factors[j] = 1 / factors[j];
  }
  for (size_t row = 0; row < flips.odds.rows; ++row) {
    const float sign = flips.signs(row, unit);
    const float x = flips.odds(row, unit);
    const float over_x = flips.inverses(row, unit);
    const float* const signs = &flips.signs(row, 0);
    const float* const y = &flips.odds(row, 0);
    const float* const over_y = &flips.inverses(row, 0);
#pragma omp simd
    for (size_t j = 0; j < unit; ++j) {
      const float alike = (1 + sign * signs[j]) / 2;
      const float both = alike * factors[j] + (1 - alike) * inverse_factors[j];
      const float over_both = alike * inverse_factors[j] + (1 - alike) * factors[j];
      found[j] += 1 / ((1 + x + y[j] + x * y[j] * both) *
                       (1 + over_x + over_y[j] + over_x * over_y[j] * over_both));
    }
  }
  for (size_t j = 0; j < unit; ++j) sums[j] += found[j];
}

/// What all rows say about each coupling of bits, below the diagonal. A sample of them tells
/// enough.
Matrix<double> coupling_information(const IsingModel& model, const BitMatrix& states, RandomKey key,
                                    Checkpoint& checkpoint) {
  const size_t units = model.units();
  const size_t enough = std::clamp<size_t>(400'000'000 / (units * units), 2048, 32768);
  const std::vector<size_t> rows =
      Random(key).subset(states.rows(), std::min(states.rows(), enough));
  Matrix<double> sums(units, units);
  size_t done = 0;
  const auto tracked = checkpoint.track("ising.information", done, sums);
  while (done < rows.size()) {
    const size_t count = std::min(rows_weighed_at_once, rows.size() - done);
    const FlipOdds flips(model.terms.pairs, states, std::span(rows).subspan(done, count));
    parallel_for_unless_brief(count * units * units / 2, units, [&](size_t unit) {
      add_curvatures(model.terms.pairs, flips, unit, sums.row(unit));
    });
    done += count;
    checkpoint.reach();
  }
  for (double& sum : sums.values)
    sum *= static_cast<double>(states.rows()) / static_cast<double>(rows.size());
  return sums;
}

/// Adds the products of the units' residuals in some rows to `sums`, and their squares to
/// `squares`.
void add_residual_products(const FlipOdds& flips, Matrix<double>& sums, Matrix<double>& squares) {
  Matrix<float> residuals = flips.odds;
  for (size_t i = 0; i < residuals.values.size(); ++i) {
    // The squares of smaller ones would be denormal, and slow.
    residuals.values[i] =
        flips.signs.values[i] * std::max(1 / (1 + flips.inverses.values[i]), 1e-8F);
  }
  for (Matrix<double>* total : {&sums, &squares}) {
    Matrix<float> by_unit(residuals.columns, residuals.rows);
    for (size_t row = 0; row < residuals.rows; ++row) {
      for (size_t i = 0; i < residuals.columns; ++i) by_unit(i, row) = residuals(row, i);
    }
    const Matrix<float> products = product(by_unit, residuals);
    for (size_t i = 0; i < products.values.size(); ++i) total->values[i] += products.values[i];
    for (float& residual : residuals.values) residual *= residual;
  }
}

/// For each pair, how many rows of a recording are worth one: the variance of the product of their
/// residuals between long stretches, over what independent rows would give.
Matrix<double> pair_memories(const IsingModel& model, const BitMatrix& states,
                             Checkpoint& checkpoint) {
  const size_t stretches = std::min<size_t>(states.rows(), 64);
  Matrix<double> sums(model.units(), model.units());
  Matrix<double> of_rows = sums;
  Matrix<double> of_stretches = sums;
  size_t done = 0;
  const auto tracked = checkpoint.track("ising.memories", done, sums, of_rows, of_stretches);
  while (done < stretches) {
    Matrix<double> stretch(model.units(), model.units());
    const size_t end = (done + 1) * states.rows() / stretches;
    for (size_t first = done * states.rows() / stretches; first < end;
         first += rows_weighed_at_once) {
      std::vector<size_t> rows(std::min(rows_weighed_at_once, end - first));
      std::iota(rows.begin(), rows.end(), first);
      add_residual_products({model.terms.pairs, states, rows}, stretch, of_rows);
    }
    for (size_t i = 0; i < sums.values.size(); ++i) {
      sums.values[i] += stretch.values[i];
      of_stretches.values[i] += stretch.values[i] * stretch.values[i];
    }
    ++done;
    checkpoint.reach();
  }
  const auto variance = [](double squares, double sum, size_t terms) {
    const auto count = static_cast<double>(terms);
    return (squares - sum * sum / count) * count / (count - 1);
  };
  Matrix<double> memories = sums;
  for (size_t i = 0; i < sums.values.size(); ++i) {
    const double within = variance(of_rows.values[i], sums.values[i], states.rows());
    const double between = variance(of_stretches.values[i], sums.values[i], stretches);
    memories.values[i] = within > 0 ? std::max(between / within, 1.0) : 1;
  }
  return memories;
}

}  // namespace

Matrix<double> coupling_errors(const IsingModel& model, const BitMatrix& states,
                               std::optional<double> prior, bool recording, RandomKey key,
                               Checkpoint& checkpoint) {
  Matrix<double> information;
  const auto tracked = checkpoint.track("ising.coupling_errors", information);
  if (information.rows == 0) information = coupling_information(model, states, key, checkpoint);
  const size_t units = model.units();
  const Matrix<double> memories =
      recording ? pair_memories(model, states, checkpoint) : Matrix<double>(units, units, 1);
  const double of_prior = prior ? 1 / (*prior * *prior) : 0;
  Matrix<double> errors(units, units);
  for (size_t i = 0; i < units; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double error = std::sqrt(memories(i, j) / std::max(information(i, j), 1e-30));
      // With few coincidences the likelihood is skewed, as for a Poisson count. This is half the
      // way to where its logarithm has fallen by 2 on the flatter side, in units of spins.
      const double of_rows = error * (1 + error / 3) / 4;
      errors(i, j) = errors(j, i) = 1 / std::sqrt(1 / (of_rows * of_rows) + of_prior);
    }
  }
  return errors;
}

CouplingSummary summarise_couplings(const Matrix<double>& couplings, const Matrix<double>& errors) {
  const size_t units = couplings.rows;
  if (units < 2) return {};
  const double pairs = static_cast<double>(units * (units - 1)) / 2;
  const auto mean_over_pairs = [&](const auto& value) {
    double sum = 0;
    for (size_t i = 0; i < units; ++i) {
      for (size_t j = 0; j < i; ++j) {
        sum += value(couplings(i, j) * couplings(i, j), errors(i, j) * errors(i, j));
      }
    }
    return sum / pairs;
  };
  // The likeliest variance of true couplings that are normal, each seen through its own noise.
  const auto slope_at = [&](double variance) {
    return mean_over_pairs([&](double square, double noise) {
      return (square - noise - variance) / ((noise + variance) * (noise + variance));
    });
  };
  double variance = 0;
  double step = mean_over_pairs([](double square, double) { return square; });
  for (size_t pass = 0; pass < 24; ++pass, step /= 2) {
    if (slope_at(variance + step) > 0) variance += step;
  }
  // Chance coincidences of sparse units have longer tails than normal noise, so ask for evidence.
  const double gain =
      pairs * mean_over_pairs([&](double square, double noise) {
        return square / noise - square / (noise + variance) - std::log1p(variance / noise);
      });
  return {gain > 9 ? std::sqrt(variance) : 0,
          mean_over_pairs([](double square, double noise) { return square > 9 * noise ? 1 : 0; })};
}

}  // namespace abstrata
