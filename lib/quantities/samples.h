#pragma once

#include "quantities/quantity.h"

namespace abstrata::samples {

inline const Kind kind{"samples", "Raise samples.steps."};

inline const auto collapsed =
    kind.scalar("samples.collapsed", "whether the RBM's samples keep to a small part of its input",
                Unit::number);
inline const auto offset = kind.scalar(
    "samples.offset", "squared distance of the samples' mean from the input's, over its variance",
    Unit::number);
inline const auto spread =
    kind.scalar("samples.spread", "variance of the samples over the input's", Unit::number);
inline const auto leading_spread = kind.scalar(
    "samples.leading_spread", "the same along the input's three leading components", Unit::number);
inline const auto pair_correlation =
    kind.scalar("samples.pair_correlation",
                "correlation of the samples' pair covariances with the input's", Unit::number);
inline const auto disagreement = kind.scalar(
    "samples.disagreement", "difference in ln Z between the sampler's runs", Unit::nats);

inline const auto bits = kind.array<uint8_t>("bits");
inline const auto shades = kind.array<uint8_t>("shades");
inline const auto input_means = kind.array<double>("input_means");
inline const auto means = kind.array<double>("means");
inline const auto input_points = kind.array<double>("input_points");
inline const auto points = kind.array<double>("points");

}  // namespace abstrata::samples
