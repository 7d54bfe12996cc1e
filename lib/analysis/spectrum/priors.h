#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checkpoint.h"
#include "core/random.h"
#include "core/samples.h"

namespace abstrata {

/// What is believed of the top component e. With C the covariance over its mean variance, the
/// estimate is the unit vector that maximises:
enum class Prior {
  non_negative,   ///< e^T C e, with no entry below 0;
  sparse,         ///< e^T C e - strength * sum |e_i|;
  large_entries,  ///< e^T C e + strength * sum e_i^4.
};

/// The names of the priors, in their order.
const std::vector<std::string>& prior_names();
Prior prior_named(const std::string& name);

struct PriorOptions {
  Prior prior = Prior::sparse;
  std::optional<double> strength;  ///< Else it is chosen on a fifth of the rows, held out.
  bool recording = false;          ///< Holds out one stretch of rows.

  bool chooses_strength() const { return prior != Prior::non_negative && !strength; }
};

/// Choosing the strength takes this many rows.
constexpr size_t least_rows_for_prior = 10;

struct PriorComponent {
  std::vector<double> component;  ///< With 0 at the constant columns.
  double strength = 0;
  double variance = 0;  ///< Along the component, in the samples' own unit.
  /// The strengths tried, and the variance of the held-out rows along each one's component.
  std::vector<double> strengths;
  std::vector<double> held_out;

  void serialise(auto& archive) { archive(component, strength, variance, strengths, held_out); }
};

constexpr size_t most_prior_strengths = 9;

/// The best local maximum from several starts: the plain top component and the columns of highest
/// variance. At least one column must vary.
PriorComponent top_component_under(const Samples& samples, const PriorOptions& options,
                                   RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
