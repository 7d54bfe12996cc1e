#pragma once

#include <span>

#include "core/checkpoint.h"
#include "network/sampling/equilibrium.h"

namespace abstrata {

/// Where the chains of the top RBM start.
enum class ChainStart {
  model,  ///< Nowhere that matters: they are in equilibrium.
  noise,  ///< At fair coin flips.
  data,   ///< At random rows of its input.
};

struct GenerationOptions {
  size_t count = 64;    ///< At least 1.
  size_t steps = 1000;  ///< Gibbs steps in the top RBM.
  ChainStart start = ChainStart::model;
};

struct Generated {
  bool operator==(const Generated&) const = default;

  BitMatrix bits;
  Matrix<uint8_t> shades;  ///< The probability with which each bit was drawn, out of 255.
  Equilibrium top;         ///< What the top RBM made, on the way.
};

/// Samples a deep belief network, given from the bottom up: the top RBM, which was trained on
/// `top_input`, and then one pass down.
Generated generate(std::span<const Rbm> stack, const BitMatrix& top_input,
                   const GenerationOptions& options, RandomKey key, Checkpoint& checkpoint);

}  // namespace abstrata
