#pragma once

#include <optional>
#include <string>

#include "data/reader.h"
#include "settings/keys.h"

namespace abstrata {

/// How to read a matrix: what [data.NAME] and [layers.NAME] have in common.
struct ReadingKeys {
  static constexpr auto table = "data.NAME";
  void declare(Keys& keys);
  Threshold threshold() const;

  ReadingOptions options;
  NumberOrWord threshold_key = "auto";
  std::optional<bool> recording;
};

/// For the note on an input that counts as a recording without being given as one.
constexpr auto recording_found =
    "; taken as a recording, since neighbouring rows resemble each other (recording = false or "
    "--no-recording overrules that)";

/// "FILE (remarks); CODING".
std::string describe_reading(const RawArray& array, const Coding& coding);

}  // namespace abstrata
