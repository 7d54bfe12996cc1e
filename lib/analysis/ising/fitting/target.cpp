#include "analysis/ising/fitting/target.h"

#include <algorithm>
#include <utility>

namespace abstrata {
namespace {

void pool_rare_counts(const IsingTarget& target, std::vector<double>& shares) {
  for (size_t count = 0; count < shares.size(); ++count) {
    const size_t feature = std::clamp(count, target.least_count, target.most_count);
    if (feature != count) shares[feature] += std::exchange(shares[count], 0);
  }
}

/// The highest count seen, but for fewer than ten rows that a wide gap sets apart from the rest.
size_t last_usual_count(const std::vector<double>& shares, double rows) {
  constexpr size_t wide_gap = 4;
  size_t last = shares.size() - 1;
  for (double tail = shares.back(); tail < std::min(9.5 / rows, 0.5);) tail += shares[--last];
  for (size_t count = last; count < shares.size() && count <= last + wide_gap; ++count) {
    if (shares[count] > 0) last = count;
  }
  return last;
}

}  // namespace

IsingTarget::IsingTarget(const BitMatrix& data, std::optional<double> prior, IsingFeatures features)
    : moments{moments_of(data)},
      rows(static_cast<double>(data.rows())),
      // A coupling of bits is four times that of spins.
      stiffness(prior ? 1 / (16 * *prior * *prior * rows) : 0) {
  for (size_t i = 0; i < data.columns(); ++i) means.push_back(moments.pairs(i, i));
  if (features == IsingFeatures::pairs) return;
  std::vector<double>& shares = moments.counts = count_shares(data);
  most_count = last_usual_count(shares, rows);
  least_count = std::min(most_count,
                         data.columns() - last_usual_count({shares.rbegin(), shares.rend()}, rows));
  pool_rare_counts(*this, shares);
}

IsingModel IsingTarget::start() const {
  IsingModel model = independent_model(means);
  constexpr double fall_for_each_count = 4;
  for (size_t count = 0; count < moments.counts.size(); ++count) {
    const size_t beyond =
        std::max(count, most_count) - most_count + least_count - std::min(count, least_count);
    model.terms.counts.push_back(-fall_for_each_count * static_cast<double>(beyond));
  }
  return model;
}

ByFeature IsingTarget::means_in(const BitSlices& records) const {
  ByFeature found{moments_of(records, 64 * records.rows)};
  if (!moments.counts.empty()) found.counts = count_shares(unsliced(records, 64 * records.rows));
  return found;
}

double IsingTarget::penalty(const IsingModel& model) const {
  const auto& [pairs, counts] = model.terms;
  double squares = 0;
  for (size_t i = 0; i < model.units(); ++i) {
    for (size_t j = 0; j < i; ++j) squares += pairs(i, j) * pairs(i, j);
  }
  for (size_t k = least_count; k <= most_count && !counts.empty(); ++k) {
    squares += counts[k] * counts[k];
  }
  return stiffness * squares / 2;
}

ByFeature IsingTarget::gradient(const IsingModel& model, const ByFeature& of_model) const {
  ByFeature result = moments;
  add_scaled(result, -1, of_model);
  pool_rare_counts(*this, result.counts);
  add_scaled(result, -stiffness, model.terms);
  for (size_t i = 0; i < means.size(); ++i) result.pairs(i, i) = means[i] - of_model.pairs(i, i);
  for (size_t k = 0; k < result.counts.size(); ++k) {
    if (k < least_count || k > most_count) result.counts[k] = 0;
  }
  return result;
}

double IsingTarget::variance_of(double frequency) const {
  return std::max(frequency, 1 / rows) * std::max(1 - frequency, 1 / rows) / rows;
}

MomentErrors IsingTarget::errors(const ByFeature& differences) const {
  if (means.empty()) return {};
  double sum = 0;
  double largest = 0;
  double features = 0;
  const auto add = [&](double difference, double frequency) {
    const double square = difference * difference / variance_of(frequency);
    sum += square;
    largest = std::max(largest, square);
    ++features;
  };
  for (size_t i = 0; i < means.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) add(differences.pairs(i, j), moments.pairs(i, j));
  }
  for (size_t k = least_count; k <= most_count && !moments.counts.empty(); ++k) {
    add(differences.counts[k], moments.counts[k]);
  }
  return {std::sqrt(sum / features), std::sqrt(largest)};
}

}  // namespace abstrata
