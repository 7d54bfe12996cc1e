#pragma once

#include <string>

#include "core/error.h"
#include "data/reader.h"
#include "settings/settings.h"

namespace abstrata {

// What [data.NAME] and [layers.NAME] have in common.

/// The keys `samples`, `header`, `keep` and `drop`.
Layout read_layout(const Settings& table);

Threshold read_threshold(const Settings& table);

/// "FILE (remarks); CODING".
std::string describe_reading(const RawArray& array, const Coding& coding);

/// The result of `read`, whose refusal is put down to `key`.
auto blaming(const Settings& table, const std::string& key, const auto& read) {
  try {
    return read();
  } catch (const InputError& error) {
    table.reject(key, error.what());
  }
}

}  // namespace abstrata
