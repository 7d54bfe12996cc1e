#include "analysis/ising/model.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/counts/pair_counts.h"
#include "system/threads.h"

namespace abstrata {
namespace {

double count_term(const IsingModel& model, const BitMatrix& rows, size_t row) {
  if (model.terms.counts.empty()) return 0;
  size_t count = count_ones(rows.row(row));
  for (const size_t unit : model.uncounted) count -= rows(row, unit) ? 1 : 0;
  return model.terms.counts[count];
}

}  // namespace

Moments moments_of(const BitSlices& slices, size_t rows) {
  const Matrix<size_t> counts = pair_counts(slices);
  Moments moments(counts.rows, counts.columns);
  for (size_t i = 0; i < counts.values.size(); ++i) {
    moments.values[i] = static_cast<double>(counts.values[i]) / static_cast<double>(rows);
  }
  return moments;
}

Moments moments_of(const BitMatrix& states) { return moments_of(sliced(states), states.rows()); }

ByFeature zeros_like(const ByFeature& values) {
  return {Matrix<double>(values.pairs.rows, values.pairs.rows),
          std::vector<double>(values.counts.size())};
}

double dot(const ByFeature& left, const ByFeature& right) {
  double sum =
      std::inner_product(left.counts.begin(), left.counts.end(), right.counts.begin(), 0.0);
  for (size_t i = 0; i < left.pairs.rows; ++i) {
    // A sum for each row loses fewer digits, and lets the CPU overlap the rows.
    double row_sum = 0;
    for (size_t j = 0; j <= i; ++j) row_sum += left.pairs(i, j) * right.pairs(i, j);
    sum += row_sum;
  }
  return sum;
}

void add_scaled(ByFeature& sum, double factor, const ByFeature& addend) {
  double* const values = sum.pairs.values.data();
  const double* const added = addend.pairs.values.data();
  const size_t count = sum.pairs.values.size();
#pragma omp simd
  for (size_t i = 0; i < count; ++i) values[i] += factor * added[i];
  for (size_t i = 0; i < addend.counts.size(); ++i) sum.counts[i] += factor * addend.counts[i];
}

std::vector<double> count_shares(const BitMatrix& states) {
  std::vector<double> shares(states.columns() + 1);
  for (size_t row = 0; row < states.rows(); ++row) ++shares[count_ones(states.row(row))];
  for (double& share : shares) share /= static_cast<double>(states.rows());
  return shares;
}

std::vector<double> exponents_of(const IsingModel& model, const BitMatrix& rows) {
  constexpr size_t piece = 1024;
  std::vector<double> exponents(rows.rows());
  parallel_for((rows.rows() + piece - 1) / piece, [&](size_t index) {
    std::vector<size_t> on;
    for (size_t row = index * piece; row < std::min((index + 1) * piece, rows.rows()); ++row) {
      on.clear();
      exponents[row] = count_term(model, rows, row);
      for_each_set_bit(rows.row(row), [&](size_t i) {
        on.push_back(i);
        double sum = 0;
        for (const size_t j : on) sum += model.terms.pairs(i, j);
        exponents[row] += sum;
      });
    }
  });
  return exponents;
}

double mean_exponent(const IsingModel& model, const BitMatrix& rows) {
  double of_counts = 0;
  for (size_t row = 0; row < rows.rows(); ++row) of_counts += count_term(model, rows, row);
  return dot({moments_of(rows)}, model.terms) + of_counts / static_cast<double>(rows.rows());
}

IsingModel independent_model(std::span<const double> means) {
  IsingModel model{{Matrix<double>(means.size(), means.size())}};
  for (size_t i = 0; i < means.size(); ++i) {
    model.terms.pairs(i, i) = std::log(means[i] / (1 - means[i]));
  }
  return model;
}

IsingParameters parameters_for_bits(const IsingModel& model) {
  IsingParameters parameters{.couplings = model.terms.pairs};
  for (size_t i = 0; i < model.units(); ++i) {
    parameters.fields.push_back(std::exchange(parameters.couplings(i, i), 0));
  }
  return parameters;
}

IsingParameters parameters_for_spins(const IsingModel& model) {
  IsingParameters parameters = parameters_for_bits(model);
  for (size_t i = 0; i < model.units(); ++i) {
    parameters.fields[i] /= 2;
    for (double& coupling : parameters.couplings.row(i)) {
      coupling /= 4;
      parameters.fields[i] += coupling;
    }
  }
  return parameters;
}

}  // namespace abstrata
