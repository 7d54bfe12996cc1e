#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace abstrata {

/// `VariantName::variant`: a variant of the study file, narrowed to a point of its grid and to an
/// epoch before the end of its training.
struct TrainingName {
  std::string variant;
  std::vector<std::pair<std::string, std::string>> point;  ///< Keys and their values.
  std::optional<int64_t> epoch;

  static TrainingName parse(std::string_view text);
  /// "base", "base@10" or "base:rate=0.1,steps=5@10".
  std::string text() const;

  /// The same at the end of its training.
  std::string finished() const { return TrainingName{variant, point}.text(); }
  /// All the names that stand for it in a list of variants.
  std::vector<std::string> aliases() const { return {text(), finished(), variant}; }
};

}  // namespace abstrata
