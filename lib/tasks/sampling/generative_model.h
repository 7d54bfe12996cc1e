#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/registry.h"
#include "network/sampling/generation.h"
#include "store/results.h"

namespace abstrata {

struct ModelDraw {
  BitMatrix bits;
  Matrix<uint8_t> shades;          ///< The probabilities behind them, out of 255. May be empty.
  std::vector<std::string> notes;  ///< Sentences: how they were drawn, and whether that mixed.
};

/// A stored model of bits, as `abstrata sample` sees it.
class GenerativeModel {
 public:
  virtual ~GenerativeModel() = default;

  /// The layer that its rows are states of: 0 for the data.
  virtual int64_t layer() const = 0;

  /// Refuses options that it has no use for.
  virtual ModelDraw draw(const GenerationOptions& options, RandomKey key) const = 0;

  /// The mean of ln p + a constant over `rows`, in nats, if it can be had.
  virtual std::optional<double> mean_score(const BitMatrix& rows) const = 0;

  /// ln p of each row, in nats. Empty if the model cannot give it.
  virtual std::vector<double> log_probabilities(const BitMatrix& /*rows*/) const { return {}; }
};

/// A value of `abstrata sample --model`. Define a `Registered<ModelKind>` beside the model.
struct ModelKind {
  std::string name;
  bool (*holds)(const Entry&) =
      nullptr;  ///< Whether the entry stores such a model, or a layer of one.
  /// Takes such entries of one data set, variant and seed, from the lowest layer to the chosen one.
  std::unique_ptr<GenerativeModel> (*open)(const Results&, std::span<const Entry>) = nullptr;
};

}  // namespace abstrata
