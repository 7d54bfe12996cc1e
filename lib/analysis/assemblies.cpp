#include "analysis/assemblies.h"

#include <algorithm>
#include <cmath>

#include "analysis/spectrum/prior_ascent.h"
#include "analysis/spectrum/products.h"
#include "analysis/spectrum/shuffles.h"

namespace abstrata {
namespace {

/// v^T C v without the diagonal of the correlations C, for each assembly: the mean reactivation.
std::vector<double> mean_reactivations(const Samples& activity, const Scaling& scaling,
                                       const Matrix<double>& assemblies, Checkpoint& checkpoint) {
  std::vector<double> means(assemblies.rows);
  if (scaling.kept.empty()) return means;
  Matrix<double> correlations = column_products(activity, scaling, checkpoint);
  for (size_t i = 0; i < correlations.rows; ++i) correlations(i, i) = 0;
  for (size_t assembly = 0; assembly < assemblies.rows; ++assembly) {
    std::vector<double> weights;
    for (const size_t cell : scaling.kept) weights.push_back(assemblies(assembly, cell));
    means[assembly] = variance_along(correlations, weights);
  }
  return means;
}

void trace_reactivation(const Samples& activity, const Scaling& scaling,
                        const Matrix<double>& assemblies, Reactivation& result) {
  const size_t bins = row_count(activity);
  const std::vector<double> zeros(assemblies.columns);
  const Scaling unscaled{{}, 1, zeros, zeros, std::vector<double>(assemblies.columns, 1)};
  result.raw = project_scores(activity, unscaled, assemblies, assemblies.rows);
  result.raw_mean.resize(assemblies.rows);
  result.strength = Matrix<double>(bins, assemblies.rows);
  std::vector<double> scores(assemblies.columns);
  for (size_t bin = 0; bin < bins; ++bin) {
    score_row<double>(activity, scaling, bin, 0, scores);
    for (size_t assembly = 0; assembly < assemblies.rows; ++assembly) {
      double sum = 0;
      double diagonal = 0;
      for (size_t cell = 0; cell < scores.size(); ++cell) {
        const double term = assemblies(assembly, cell) * scores[cell];
        sum += term;
        diagonal += term * term;
      }
      result.strength(bin, assembly) = sum * sum - diagonal;
      result.raw(bin, assembly) *= result.raw(bin, assembly);
      result.raw_mean[assembly] += result.raw(bin, assembly) / static_cast<double>(bins);
    }
  }
}

}  // namespace

std::vector<size_t> assembly_members(std::span<const double> weights, size_t varying_cells) {
  // Where all cells weigh the same, as two always do, rounding must not choose among them.
  const double least = (1 - 1e-9) / std::sqrt(static_cast<double>(varying_cells));
  std::vector<size_t> members;
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    if (std::abs(weights[cell]) > least) members.push_back(cell);
  }
  std::ranges::stable_sort(members, std::greater{}, [&](size_t i) { return std::abs(weights[i]); });
  return members;
}

Reactivation measure_reactivation(const Samples& activity, const Matrix<double>& assemblies,
                                  size_t shifts, RandomKey key, Checkpoint& checkpoint) {
  Reactivation result{.shifted_means = Matrix<double>(assemblies.rows, shifts)};
  if (assemblies.rows == 0) return result;
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  size_t done = 0;
  const auto tracked = checkpoint.track("reactivation", result.mean, result.shifted_means, done);
  if (result.mean.empty())
    result.mean = mean_reactivations(activity, scaling, assemblies, checkpoint);
  while (done < shifts) {
    const Samples shifted = rearranged(activity, Rearrangement::circular_shift, key.with(done));
    const std::vector<double> means = mean_reactivations(shifted, scaling, assemblies, checkpoint);
    for (size_t i = 0; i < means.size(); ++i) result.shifted_means(i, done) = means[i];
    ++done;
    checkpoint.reach();
  }
  for (size_t i = 0; i < assemblies.rows; ++i) {
    const auto reaching = std::ranges::count_if(
        result.shifted_means.row(i), [&](double mean) { return mean >= result.mean[i] - 1e-9; });
    result.p_value.push_back(static_cast<double>(reaching + 1) / static_cast<double>(shifts + 1));
  }
  trace_reactivation(activity, scaling, assemblies, result);
  return result;
}

}  // namespace abstrata
