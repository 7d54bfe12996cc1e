#include "analysis/assemblies/assemblies.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "analysis/algebra/vectors.h"
#include "analysis/assemblies/ica.h"
#include "analysis/assemblies/population.h"
#include "analysis/assemblies/sign_flips.h"
#include "analysis/scores/products.h"
#include "kernels/floats/dense.h"
#include "kernels/floats/matrix_product.h"

namespace abstrata {
namespace {

Matrix<float> own_activity(const Samples& activity, const Scaling& scaling,
                           const PopulationMode& mode, Checkpoint& checkpoint) {
  Matrix<float> own(row_count(activity), column_count(activity));
  for_each_score_row(activity, scaling, 4, checkpoint, [&](size_t bin, std::span<double> z) {
    mode.remove_from(z);
    std::ranges::copy(z, own.row(bin).begin());
  });
  return own;
}

/// Removing the population's mode also takes a little of each assembly from all other cells. This
/// gives it back, so that the typical cell has no weight. `pattern` has length 1 and positive
/// members.
void restore_bystanders(std::span<double> pattern, std::span<const double> lack) {
  std::vector<double> amounts;  // That would suit each cell.
  for (size_t cell = 0; cell < lack.size(); ++cell) {
    if (lack[cell] != 0) amounts.push_back(-pattern[cell] / lack[cell]);
  }
  if (amounts.empty()) return;
  std::ranges::sort(amounts);
  const double most = 2 * std::sqrt(dot_product(lack, lack));
  add_multiple(std::clamp(amounts[amounts.size() / 2], 0.0, most), lack, pattern);
}

/// Turns the leading components into assemblies.
void separate_assemblies(const Samples& own, const Scaling& centring, const PopulationMode& mode,
                         Assemblies& found, Checkpoint& checkpoint) {
  const std::vector<double>& eigenvalues = found.own.eigenvalues;
  const size_t count = std::min(found.count(), found.own.components.rows);
  found.weights = Matrix<double>(count, column_count(own));
  if (count == 0) return;
  Matrix<double> whitening = found.weights;
  Matrix<double> loadings = found.weights;  // What each component has beyond the noise.
  for (size_t k = 0; k < count; ++k) {
    add_multiple(1 / std::sqrt(eigenvalues[k]), found.own.components.row(k), whitening.row(k));
    add_multiple(std::sqrt(eigenvalues[k] - 1), found.own.components.row(k), loadings.row(k));
  }
  const Matrix<double> sources = project_scores(own, centring, whitening, count, checkpoint);
  Matrix<double> patterns = product(most_skewed_axes(sources, checkpoint), loadings);

  std::vector<std::pair<double, size_t>> by_strength;
  for (size_t k = 0; k < count; ++k) by_strength.emplace_back(make_unit(patterns.row(k)), k);
  std::ranges::sort(by_strength, std::greater{});
  // The threshold is about (1 + sqrt(cells / bins))^2, with the bins that count.
  const size_t cells = centring.kept.size();
  const double of_correlation = (std::sqrt(found.own.threshold()) - 1) / std::sqrt(cells);
  for (size_t k = 0; k < count; ++k) {
    const double strength = by_strength[k].first * by_strength[k].first;
    const std::span<double> weights = found.weights.row(k);
    std::ranges::copy(patterns.row(by_strength[k].second), weights.begin());
    make_largest_positive(weights);
    restore_bystanders(weights, mode.lack.row(0));
    make_unit(weights);
    found.members.push_back(
        assembly_members(weights, cells, of_correlation * std::sqrt(1 + strength) / strength));
  }
}

}  // namespace

Assemblies find_assemblies(const Samples& activity, size_t most, size_t draws, RandomKey key,
                           Checkpoint& checkpoint) {
  PopulationMode mode;
  Assemblies found;
  std::vector<double> shifted;
  const auto tracked = checkpoint.track("assemblies", mode, found.own, shifted);
  const Scaling scaling = scaling_of(activity, SecondMoment::correlation);
  if (mode.scale.empty()) mode = find_population_mode(activity, scaling, {}, checkpoint);
  found.population_share = mode.share;

  const Samples own = own_activity(activity, scaling, mode, checkpoint);
  const Scaling standardising = scaling_of(own, SecondMoment::correlation);
  // Standardising would make up for what the factor took, and so raise every eigenvalue.
  Scaling centring = standardising;
  for (const size_t cell : centring.kept) centring.scale[cell] = 1;
  if (found.own.rows == 0) found.own = measure_spectrum(own, centring, {most, 0}, {}, checkpoint);
  if (shifted.empty()) {
    shifted = null_top_eigenvalues(own, standardising, Rearrangement::circular_shift, draws,
                                   key.with("shifts"), checkpoint);
  }
  if (found.own.null_tops.empty()) {
    std::vector<double> tops = flipped_top_eigenvalues(std::get<Matrix<float>>(own), shifted,
                                                       key.with("flips"), checkpoint);
    for (size_t i = 0; i < draws; ++i) tops[i] = std::max(tops[i], shifted[i]);
    found.own.null_tops = std::move(tops);
  }
  separate_assemblies(own, centring, mode, found, checkpoint);
  return found;
}

std::vector<size_t> assembly_members(std::span<const double> weights, size_t varying_cells,
                                     double noise) {
  const auto cells = static_cast<double>(varying_cells);
  const double largest = std::abs(std::ranges::max(weights, {}, [](double x) { return x * x; }));
  const double by_chance = noise * std::numbers::sqrt2 * boost::math::erfc_inv(0.05 / cells);
  const double least = std::clamp(by_chance, largest / 6, largest / 2);
  std::vector<size_t> members;
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    if (std::abs(weights[cell]) > least) members.push_back(cell);
  }
  return members;
}

}  // namespace abstrata
