#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <string_view>

#include "core/digest.h"

namespace abstrata {

/// All that a task's results depend on. Its digest names the task in the results file and keys its
/// random streams, so it must hold no name, path or position that the user may change freely.
/// Keys are the study's own where there is one: they are shown when a change is refused.
class Definition {
 public:
  Definition() = default;
  /// Raise `version` whenever the algorithm's results change.
  Definition(std::string_view kind, int version);

  Definition& with(const std::string& key, const auto& value) {
    return set(key, fmt::format("{}", value), false);
  }
  Definition& with(const std::string& key, Digest digest) { return set(key, digest.hex(), false); }
  Definition& with(const Definition& other);

  /// A value at its default stays out of the digest, so that a release can add an option without
  /// disowning earlier results.
  Definition& set(const std::string& key, std::string value, bool is_default);

  Digest digest() const;
  /// Lines of `key = value`.
  std::string text() const;

 private:
  struct Value {
    std::string text;
    bool is_default = false;
  };
  std::map<std::string, Value> values_;
};

}  // namespace abstrata
