#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/weights.h"
#include "tasks/networks/train.h"

namespace abstrata {

struct ImportKeys {
  static constexpr auto table = "network";
  void declare(Keys& keys);

  std::vector<std::vector<std::string>> weights;
  std::optional<WeightRows> weight_rows;
};

/// An RBM that was trained elsewhere.
struct ImportedRbm {
  std::shared_ptr<const Rbm> rbm;
  Digest content;
};

/// Reads `network.weights`, each file once however many networks use it.
class WeightImporter {
 public:
  /// The lowest layers of the network of `data` and `seed`. Refuses those that do not fit it.
  std::vector<ImportedRbm> stack(Study& study, const Settings& network, const Layer& data,
                                 int64_t seed);

 private:
  std::map<std::string, ImportedRbm> read_;
};

/// The task that stores `imported` as the layer at `place`, with its states for `input`.
Task import_task(const Place& place, const Layer& input, const ImportedRbm& imported);

}  // namespace abstrata
