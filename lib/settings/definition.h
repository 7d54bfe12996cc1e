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
    return set(key, {fmt::format("{}", value)});
  }
  Definition& with(const std::string& key, Digest digest) { return set(key, {digest.hex()}); }
  Definition& with(const Definition& other);
  /// A line that stays out of the digest, so it may hold a name: it explains why the digest
  /// differs.
  Definition& remark(const std::string& key, Digest digest) {
    return set(key, {digest.hex(), true});
  }

  struct Value {
    std::string text;
    bool is_implied = false;  ///< Stays out of the digest: see `KeyRule::implied`.
    bool is_effort = false;   ///< See `Effect::effort`.
  };
  Definition& set(const std::string& key, Value value);

  Digest digest() const;
  /// Lines of `key = value`.
  std::string text() const;

 private:
  std::map<std::string, Value> values_;
};

}  // namespace abstrata
