#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "quantities/quantity.h"

namespace abstrata {

/// What stands in for a layer, to show what its measures would be without the claimed cause.
enum class Control {
  tiled,      ///< The narrower of it and the layer below, copied side by side to the other's width.
  untrained,  ///< The layer of a network with random weights and the same noise.
  pairwise,   ///< Samples of its own Ising fit.
  frozen,     ///< Retrained while the layers below keep their weights.
};

/// In the order of `Control`.
inline const std::vector<std::string> control_names{"tiled", "untrained", "pairwise", "frozen"};

/// `Place::variant`: a variant of the study, or a control of one.
struct VariantName {
  std::string variant;
  std::optional<Control> control;

  static VariantName parse(std::string_view text);
  /// "base", or "base>untrained".
  std::string text() const;
};

namespace null_layer {

inline const Kind kind{"null"};

inline const auto noise =
    kind.scalar("null.noise", "an untrained layer's entropy given the one below", Unit::layer_bits);
inline const auto states = kind.array<uint8_t>("states");

}  // namespace null_layer

namespace unrelated {

inline const Kind kind{"unrelated"};

inline const auto relative = kind.scalar(
    "unrelated.relative", "distance to another seed's weights, over their size", Unit::number);

}  // namespace unrelated

}  // namespace abstrata
