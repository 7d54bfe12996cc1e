#include "verdicts/statistic.h"

#include <algorithm>
#include <vector>

namespace abstrata {
namespace {

using LayerWeights = std::map<int64_t, double>;

LayerWeights weights_of(Reduction reduction, const Profile& profile) {
  const auto count = static_cast<double>(profile.size());
  double centre = 0;
  for (const auto& [layer, point] : profile) centre += layer / count;
  double squares = 0;
  for (const auto& [layer, point] : profile) squares += (layer - centre) * (layer - centre);
  LayerWeights weights;
  for (const auto& [layer, point] : profile) {
    weights[layer] = reduction == Reduction::slope ? (layer - centre) / squares : 1 / count;
  }
  return weights;
}

Contrast contrast_of(const Profiles& profiles, const std::optional<Profiles>& other_reading,
                     const auto& weights_for) {
  std::vector<double> estimates;
  std::vector<double> least;
  std::vector<double> most;
  for (const auto& [seed, profile] : profiles) {
    double sum = 0;
    double other = 0;
    double down = 0;
    double up = 0;
    for (const auto& [layer, weight] : weights_for(profile)) {
      if (std::abs(weight) < 1e-12) continue;  // Even a missing bound does not matter here.
      const ProfilePoint& point = profile.at(layer);
      sum += weight * point.value;
      other += weight * (other_reading ? other_reading->at(seed).at(layer) : point).value;
      down += std::abs(weight) * (weight > 0 ? point.below : point.above);
      up += std::abs(weight) * (weight > 0 ? point.above : point.below);
    }
    estimates.push_back(sum);
    least.push_back(std::min(sum - down, other));
    most.push_back(std::max(sum + up, other));
  }
  return {mean_over_seeds(estimates), mean_over_seeds(least), mean_over_seeds(most)};
}

int side_between(const SeedMean& least, const SeedMean& most, size_t tests) {
  // Seeds that agree exactly give an interval of no width, which rounding must not move off zero.
  constexpr double rounding = 1e-12;
  if (least.count < least_seeds) return 0;
  if (least.value > least.margin(tests) + rounding) return 1;
  return most.value < -most.margin(tests) - rounding ? -1 : 0;
}

/// The clearest turn among the layers that every seed has. Each leg must span a quarter of the
/// profile's range, so that a ripple does not hide a trend.
std::optional<Turn> find_turn(const Profiles& profiles,
                              const std::optional<Profiles>& other_reading,
                              const std::set<int64_t>& usable) {
  std::vector<int64_t> layers;
  std::vector<double> means;
  for (const int64_t layer : usable) {
    const auto has_it = [&](const auto& seed) { return seed.second.contains(layer); };
    if (!std::ranges::all_of(profiles, has_it)) continue;
    layers.push_back(layer);
    means.push_back(contrast_of(profiles, {}, [&](auto&) {
                      return LayerWeights{{layer, 1}};
                    }).estimate.value);
  }
  if (layers.size() < least_layers) return std::nullopt;
  const auto change = [&](int64_t from, int64_t to) {
    return contrast_of(profiles, other_reading, [&](auto&) {
      return LayerWeights{{from, -1}, {to, 1}};
    });
  };
  const size_t tests = layers.size() - 2;
  double shortest_leg = (std::ranges::max(means) - std::ranges::min(means)) / 4;
  std::optional<Turn> clearest;
  for (const int64_t layer : std::span(layers).subspan(1, tests)) {
    const Contrast before = change(layers.front(), layer);
    const Contrast after = change(layer, layers.back());
    const double leg = std::min(std::abs(before.estimate.value), std::abs(after.estimate.value));
    if (leg < shortest_leg || before.estimated_side(tests) * after.estimated_side(tests) >= 0)
      continue;
    shortest_leg = leg;
    clearest = {layer, before, after, before.side(tests) * after.side(tests) < 0};
  }
  return clearest;
}

}  // namespace

int Contrast::estimated_side(size_t tests) const { return side_between(estimate, estimate, tests); }
int Contrast::side(size_t tests) const { return side_between(least, most, tests); }

Statistic reduce(const Evidence& evidence, Reduction reduction, FlaggedLayers flagged) {
  const std::optional<Profiles>& other = evidence.other_reading;
  Profiles usable = other ? estimates_within(evidence.profiles, *other) : evidence.profiles;
  for (auto& [seed, profile] : usable) {
    std::erase_if(profile, [&](const auto& at) {
      return at.second.flagged && flagged == FlaggedLayers::left_out;
    });
  }
  // The paper's own measure is shown even where no verdict could rest on it.
  const size_t least = flagged == FlaggedLayers::kept ? 2 : least_layers;
  std::erase_if(usable, [&](const auto& seed) { return seed.second.size() < least; });

  Statistic statistic{
      contrast_of(usable, other,
                  [&](const Profile& profile) { return weights_of(reduction, profile); }),
      evidence.name,
      evidence.claimed_sign,
      {},
      evidence.profiles.size(),
      other.has_value()};
  for (const auto& [seed, profile] : usable) {
    for (const auto& [layer, point] : profile) statistic.layers.insert(layer);
  }
  if (reduction == Reduction::slope) statistic.turn = find_turn(usable, other, statistic.layers);
  return statistic;
}

}  // namespace abstrata
