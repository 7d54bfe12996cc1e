#pragma once

#include <string>
#include <vector>

#include "network/rbm.h"
#include "store/results.h"

namespace abstrata {

/// What a results file holds of the data set that a network was last trained on. Parts may be
/// empty.
struct StoredData {
  std::string name;
  size_t image_width = 0;
  std::vector<std::string> column_names;
  std::vector<int64_t> labels;
};

StoredData stored_data(const Results& results, const Place& place);

/// The states of `layer` in the network at `place`, or the data's for layer 0. No rows if the file
/// lacks them.
BitMatrix stored_states(const Results& results, const Place& place, int64_t layer);

/// Refuses an entry that is not finished.
void require_finished(const Results& results, const Entry& entry);

/// The network from its first layer up to `top`.
std::vector<Rbm> stored_rbms(const Results& results, const Entry& top);

/// Reads further rows of a data set as the study read its own: by its threshold, and with its
/// columns in its order. `threshold` is as in a study file, or empty for the study's.
BitMatrix read_like_study(const Results& results, const StoredData& data, size_t columns,
                          const std::string& source, const std::string& threshold);

}  // namespace abstrata
