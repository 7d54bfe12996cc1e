#include "analysis/assemblies/population.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/algebra/vectors.h"
#include "analysis/scores/long_work.h"
#include "analysis/scores/products.h"
#include "kernels/floats/dense.h"

namespace abstrata {
namespace {

constexpr size_t population_factors = 2;

/// Reorders `values`. Of two in the middle it takes the lower.
double lower_median(std::span<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// e^T C e, from the lower triangle of C.
double correlation_along(const Matrix<double>& correlations, std::span<const double> direction) {
  std::vector<double> product(direction.size());
  multiply_symmetric(correlations, direction, product);
  return dot_product(direction, product);
}

/// A few coincidences of the cells i and j, as a correlation. The more cells there are, the smaller
/// the bias that adds up to an eigenvalue, and so the more it must span.
double few_coincidences(const Scaling& scaling, size_t bins, size_t i, size_t j) {
  return (3 + std::sqrt(scaling.kept.size()) / 2) * scaling.scale[scaling.kept[i]] *
         scaling.scale[scaling.kept[j]] / static_cast<double>(bins);
}

/// The median of a cell's correlations with the others. Those of sparse cells come in steps of one
/// coincidence, and most have none, so it is averaged with all that lie within a few steps.
double typical_correlation(const Matrix<double>& correlations, const Scaling& scaling, size_t bins,
                           size_t i) {
  const size_t cells = correlations.rows;
  const auto with = [&](size_t j) { return correlations(std::max(i, j), std::min(i, j)); };
  std::vector<double> others;
  for (size_t j = 0; j < cells; ++j) {
    if (j != i) others.push_back(with(j));
  }
  const double median = lower_median(others);
  double sum = 0;
  double count = 0;
  for (size_t j = 0; j < cells; ++j) {
    if (j == i || std::abs(with(j) - median) > few_coincidences(scaling, bins, i, j)) continue;
    sum += with(j);
    ++count;
  }
  return sum / count;
}

/// The a for which a_i a_j is the typical correlation of two cells.
std::vector<double> population_couplings(const Matrix<double>& correlations, const Scaling& scaling,
                                         size_t bins, Checkpoint& checkpoint) {
  const size_t cells = correlations.rows;
  std::vector<double> couplings(cells);
  if (cells < 2) return couplings;
  parallel_for_heeding_stop(20 * cells * cells, cells, checkpoint, [&](size_t i) {
    couplings[i] = typical_correlation(correlations, scaling, bins, i);
  });
  // Each is a_i times the median of a, and their own median is the square of that.
  std::vector<double> others = couplings;
  const double typical = lower_median(others);
  // What all cells add up to, less what chance would give.
  const double evident = typical * static_cast<double>(cells) - 3 / std::sqrt(bins);
  if (evident <= 0) return std::vector<double>(cells);
  const double length = make_unit(couplings);

  // Where that is mostly noise, it overstates a. The correlations along a bound it, and so does
  // the typical cell: a factor that it does not follow is no population's.
  double off_diagonal = 1;
  for (const double coupling : couplings) off_diagonal -= std::pow(coupling, 4);
  const double along =
      (correlation_along(correlations, couplings) - 1) / std::max(off_diagonal, 1e-9);
  const double most = std::min(length * length / typical, 3 * evident);
  const double size = std::sqrt(std::clamp(along, 0.0, most));
  for (double& coupling : couplings) coupling = std::clamp(coupling * size, -0.95, 0.95);
  return couplings;
}

/// The loadings of both factors, over the `rest` that the first leaves of each cell's deviation.
/// The second are the first times the cells' mean activity, made orthogonal to them.
Matrix<double> whitened_loadings(const Matrix<double>& correlations, const Scaling& scaling,
                                 std::span<const double> couplings, std::span<const double> rest) {
  const size_t cells = couplings.size();
  Matrix<double> loadings(population_factors, cells);
  const std::span<double> first = loadings.row(0);
  const std::span<double> second = loadings.row(1);
  for (size_t i = 0; i < cells; ++i) {
    first[i] = couplings[i] / rest[i];
    second[i] = first[i] * (scaling.origin[scaling.kept[i]] + scaling.offset[scaling.kept[i]]);
  }
  const double strength = dot_product(first, first);
  if (strength == 0) return loadings;
  make_unit(second);
  add_multiple(-dot_product(first, second) / strength, first, second);
  if (make_unit(second) < 1e-6) std::ranges::fill(second, 0);  // All cells are equally busy.
  std::vector<double> direction(cells);
  for (size_t i = 0; i < cells; ++i) direction[i] = second[i] / rest[i];
  const double excess = correlation_along(correlations, direction) - 1;
  for (double& loading : second) loading *= std::sqrt(std::clamp(excess, 0.0, strength / 4));
  return loadings;
}

/// Medians are noisy where cells follow the state unevenly, and what they leave of it would count
/// as an excess. So this moves the couplings towards least squares, over the pairs that they
/// explain.
void refine_couplings(const Matrix<double>& correlations, const Scaling& scaling, size_t bins,
                      std::vector<double>& couplings) {
  const std::vector<double> before = couplings;
  for (size_t i = 0; i < before.size(); ++i) {
    double products = 0;
    double squares = 0;
    for (size_t j = 0; j < before.size(); ++j) {
      const double found = correlations(std::max(i, j), std::min(i, j));
      const double reach = std::max(3 / std::sqrt(bins), few_coincidences(scaling, bins, i, j));
      if (j == i || std::abs(found - before[i] * before[j]) > reach) continue;
      products += found * before[j];
      squares += before[j] * before[j];
    }
    if (squares > 0) couplings[i] = std::clamp((before[i] + products / squares) / 2, -0.95, 0.95);
  }
}

/// Where an assembly's strong members are evidently more correlated than `couplings` explain, takes
/// that away.
void take_assemblies_out(const Matrix<double>& assemblies, const Scaling& scaling, size_t bins,
                         std::span<const double> couplings, Matrix<double>& correlations) {
  for (size_t k = 0; k < assemblies.rows; ++k) {
    const auto size_of = [](double weight) { return std::abs(weight); };
    const double least = size_of(std::ranges::max(assemblies.row(k), {}, size_of)) / 3;
    std::vector<size_t> members;
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t i = 0; i < couplings.size(); ++i) {
      if (size_of(assemblies(k, scaling.kept[i])) <= least) continue;
      for (const size_t j : members) pairs.emplace_back(i, j);
      members.push_back(i);
    }
    const auto excess = [&](size_t i, size_t j) {
      return correlations(i, j) - couplings[i] * couplings[j];
    };
    double sum = 0;
    for (const auto& [i, j] : pairs) sum += excess(i, j);
    const double by_chance = 3 * std::sqrt(static_cast<double>(pairs.size()) / bins);
    if (sum <= by_chance) continue;
    const double share = 1 - std::pow(by_chance / sum, 2);
    for (const auto& [i, j] : pairs) correlations(i, j) -= share * excess(i, j);
  }
}

}  // namespace

void PopulationMode::remove_from(std::span<double> scores) const {
  std::array<double, population_factors> factors{};
  multiply_rows(filters, 0, scores, factors);
  for (double& factor : factors) factor = -factor;
  add_rows(factors, loadings, 0, scores);
  for (size_t i = 0; i < scores.size(); ++i) scores[i] *= scale[i];
}

PopulationMode find_population_mode(const Samples& activity, const Scaling& scaling,
                                    const Matrix<double>& assemblies, Checkpoint& checkpoint) {
  const size_t cells = scaling.kept.size();
  const Matrix<double> correlations =
      cells == 0 ? Matrix<double>() : column_products(activity, scaling, checkpoint);
  const size_t bins = row_count(activity);
  std::vector<double> couplings = population_couplings(correlations, scaling, bins, checkpoint);
  Matrix<double> apart = correlations;
  if (assemblies.rows > 0) {
    take_assemblies_out(assemblies, scaling, bins, couplings, apart);
    couplings = population_couplings(apart, scaling, bins, checkpoint);
    // Left free, a faint state would grow into any pattern that some of the cells share.
    const double most = 1.5 * dot_product(couplings, couplings);
    for (size_t pass = 0; pass < 3 && most > 0; ++pass) {
      refine_couplings(apart, scaling, bins, couplings);
      const double excess = std::max(dot_product(couplings, couplings) / most, 1.0);
      for (double& coupling : couplings) coupling /= std::sqrt(excess);
      checkpoint.heed_stop();
    }
  }
  std::vector<double> rest = couplings;
  for (double& part : rest) part = std::sqrt(1 - part * part);

  // The posterior of the factors, if they and the rest were normal.
  Matrix<double> loadings = whitened_loadings(apart, scaling, couplings, rest);
  Matrix<double> filters = loadings;
  Matrix<double> lack = loadings;
  Matrix<double> with_cells = loadings;  // The covariance of each estimate with each score.
  for (size_t f = 0; f < population_factors; ++f) {
    const double precision = 1 + dot_product(loadings.row(f), loadings.row(f));
    for (size_t i = 0; i < cells; ++i) {
      filters(f, i) /= rest[i] * precision;
      lack(f, i) /= std::sqrt(precision);
      loadings(f, i) *= rest[i];
    }
    multiply_symmetric(correlations, filters.row(f), with_cells.row(f));
  }

  std::vector<double> wanted(cells, 1);
  std::vector<double> left(cells, 1);  // Both are variances of the own activities.
  for (size_t f = 0; f < population_factors; ++f) {
    std::array<double, population_factors> with_factors{};
    multiply_rows(filters, 0, with_cells.row(f), with_factors);
    std::vector<double> with_removed(cells);
    add_rows(with_factors, loadings, 0, with_removed);
    for (size_t i = 0; i < cells; ++i) {
      left[i] += loadings(f, i) * (with_removed[i] - 2 * with_cells(f, i));
      wanted[i] -= lack(f, i) * lack(f, i);
    }
  }
  std::vector<double> scale(column_count(activity));
  for (size_t i = 0; i < cells; ++i) {
    scale[scaling.kept[i]] = std::sqrt(wanted[i] / std::max(left[i], 1e-9));
  }
  return {dot_product(couplings, couplings) / static_cast<double>(std::max<size_t>(cells, 1)),
          scaling.widened(filters), scaling.widened(loadings), scaling.widened(lack), scale};
}

}  // namespace abstrata
