#include "analysis/ising/model.h"

#include <utility>

#include "kernels/pair_counts.h"

namespace abstrata {

Moments moments_of(const BitSlices& slices, size_t rows) {
  const Matrix<size_t> counts = pair_counts(slices);
  Moments moments(counts.rows, counts.columns);
  for (size_t i = 0; i < counts.values.size(); ++i) {
    moments.values[i] = static_cast<double>(counts.values[i]) / static_cast<double>(rows);
  }
  return moments;
}

Moments moments_of(const BitMatrix& states) { return moments_of(sliced(states), states.rows()); }

double triangle_dot(const Matrix<double>& left, const Matrix<double>& right) {
  double sum = 0;
  for (size_t i = 0; i < left.rows; ++i) {
    // A sum for each row loses fewer digits, and lets the CPU overlap the rows.
    double row_sum = 0;
    for (size_t j = 0; j <= i; ++j) row_sum += left(i, j) * right(i, j);
    sum += row_sum;
  }
  return sum;
}

void add_scaled(Matrix<double>& sum, double factor, const Matrix<double>& addend) {
  double* const values = sum.values.data();
  const double* const added = addend.values.data();
  const size_t count = sum.values.size();
#pragma omp simd
  for (size_t i = 0; i < count; ++i) values[i] += factor * added[i];
}

IsingModel independent_model(std::span<const double> means) {
  IsingModel model{Matrix<double>(means.size(), means.size())};
  for (size_t i = 0; i < means.size(); ++i) model.terms(i, i) = std::log(means[i] / (1 - means[i]));
  return model;
}

IsingParameters parameters_for_bits(const IsingModel& model) {
  IsingParameters parameters{.couplings = model.terms};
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
