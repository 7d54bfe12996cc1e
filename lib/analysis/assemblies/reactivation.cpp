#include "analysis/assemblies/reactivation.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

#include "analysis/assemblies/population.h"
#include "analysis/scores/products.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

/// (v . z)^2 less its diagonal terms, for each row v.
class PairSums {
 public:
  explicit PairSums(const Matrix<double>& weights) : weights_(weights), squares_(weights) {
    for (double& weight : squares_.values) weight *= weight;
  }

  void write(std::span<const double> z, std::span<double> sums) const {
    std::vector<double> squared(z.begin(), z.end());
    for (double& score : squared) score *= score;
    multiply_rows(weights_, 0, z, sums);
    for (size_t k = 0; k < sums.size(); ++k) {
      sums[k] = sums[k] * sums[k] - dot_product(squares_.row(k), squared);
    }
  }

  /// Their variance if these cells have independent scores, and the others have none.
  double variance_if_independent(size_t row, std::span<const size_t> cells) const {
    double earlier = 0;
    double pairs = 0;
    for (const size_t cell : cells) {
      pairs += earlier * squares_(row, cell);
      earlier += squares_(row, cell);
    }
    return 4 * pairs;
  }

 private:
  const Matrix<double>& weights_;
  Matrix<double> squares_;
};

std::vector<double> means_over_bins(const Matrix<double>& traces) {
  std::vector<double> means(traces.columns);
  add_rows(std::vector(traces.rows, 1 / static_cast<double>(traces.rows)), traces, 0, means);
  return means;
}

/// A mean varies as much as the slowest cosines of its series do. Unlike a sum of autocorrelations,
/// they give an error with known degrees of freedom, however bursty or slow the cells are.
std::vector<Excess> means_with_cosine_errors(const Matrix<double>& traces) {
  const size_t cosines = std::min<size_t>(16, traces.rows - 1);
  const auto bins = static_cast<double>(traces.rows);
  std::vector<double> variances(traces.columns);
  std::vector<double> wave(traces.rows);
  for (size_t cosine = 1; cosine <= cosines; ++cosine) {
    for (size_t bin = 0; bin < traces.rows; ++bin) {
      wave[bin] = std::cos(std::numbers::pi * cosine * (bin + 0.5) / bins) / bins;
    }
    std::vector<double> along(traces.columns);
    add_rows(wave, traces, 0, along);
    for (size_t k = 0; k < along.size(); ++k) variances[k] += 2 * along[k] * along[k] / cosines;
  }
  std::vector<Excess> found;
  for (const double mean : means_over_bins(traces)) {
    found.push_back({{mean, std::sqrt(variances[found.size()])}, static_cast<double>(cosines)});
  }
  return found;
}

/// Smaller errors are rounding, where no two cells of an assembly vary.
constexpr double least_excess_error = 1e-12;

}  // namespace

Reactivation measure_reactivation(const Samples& activity, const Matrix<double>& assemblies,
                                  Checkpoint& checkpoint) {
  const size_t bins = row_count(activity);
  const size_t count = assemblies.rows;
  if (count == 0) return {};
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  PopulationMode mode;
  const auto tracked = checkpoint.track("population mode", mode);
  if (mode.scale.empty()) mode = find_population_mode(activity, scaling, assemblies, checkpoint);

  const std::vector<double> zeros(assemblies.columns);
  const Scaling unscaled{{}, 1, zeros, zeros, std::vector<double>(assemblies.columns, 1)};
  Reactivation found{.strength = Matrix<double>(bins, count),
                     .raw = project_scores(activity, unscaled, assemblies, count, checkpoint),
                     .population_share = mode.share};
  for (double& value : found.raw.values) value *= value;
  const PairSums pairs(assemblies);
  Matrix<double> own(bins, count);
  for_each_score_row(activity, scaling, 4 * count + 8, checkpoint,
                     [&](size_t bin, std::span<double> z) {
                       pairs.write(z, found.strength.row(bin));
                       mode.remove_from(z);
                       pairs.write(z, own.row(bin));
                     });
  found.mean = means_over_bins(found.strength);
  found.raw_mean = means_over_bins(found.raw);

  found.excess = means_with_cosine_errors(own);
  std::vector<double> lacking(count);
  for (size_t factor = 0; factor < mode.lack.rows; ++factor) {
    pairs.write(mode.lack.row(factor), lacking);
    for (size_t k = 0; k < count; ++k) found.excess[k].mean.value += lacking[k];
  }
  for (size_t k = 0; k < count; ++k) {
    Estimate& mean = found.excess[k].mean;
    // Sparse cells may never meet, and then their trace does not show how far it could vary.
    const double least = pairs.variance_if_independent(k, scaling.kept) / static_cast<double>(bins);
    mean.error = std::max(mean.error, std::sqrt(least));
  }
  return found;
}

double p_value_of(const Excess& excess) {
  if (excess.mean.error < least_excess_error) return 1;
  return cdf(boost::math::students_t(excess.degrees), -excess.mean.value / excess.mean.error);
}

double two_sided_p_value_of(const Excess& excess) {
  const Estimate size{std::abs(excess.mean.value), excess.mean.error};
  return std::min(1.0, 2 * p_value_of({size, excess.degrees}));
}

ExcessChange change_between(const Excess& before, const Excess& after) {
  const Estimate difference{after.mean.value - before.mean.value,
                            std::hypot(before.mean.error, after.mean.error)};
  const auto weight = [&](const Excess& one) {
    return std::pow(one.mean.error / difference.error, 4) / one.degrees;
  };
  return {difference, two_sided_p_value_of({difference, 1 / (weight(before) + weight(after))})};
}

}  // namespace abstrata
