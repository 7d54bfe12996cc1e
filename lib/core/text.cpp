#include "core/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "core/matrix.h"

namespace abstrata {
namespace {

/// Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  Matrix<size_t> edits(a.size() + 1, b.size() + 1);
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        edits(i, j) = i + j;
        continue;
      }
      edits(i, j) = std::min(
          {edits(i - 1, j) + 1, edits(i, j - 1) + 1, edits(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        edits(i, j) = std::min(edits(i, j), edits(i - 2, j - 2) + 1);
      }
    }
  }
  return edits.values.back();
}

}  // namespace

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 9.95 ? 1 : 0, units[unit]);
}

std::string format_duration(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  const long long whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string join(std::span<const std::string> words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

std::string nearest_word(std::string_view word, std::span<const std::string> valid) {
  std::string nearest;
  size_t fewest = word.size() / 3 + 2;
  for (const std::string& candidate : valid) {
    const size_t edits = edit_distance(word, candidate);
    if (edits < std::min(fewest, candidate.size())) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string> valid) {
  const std::string nearest = nearest_word(word, valid);
  if (!nearest.empty()) return fmt::format("Did you mean '{}'?", nearest);
  return valid.empty() ? "There are none to choose from."
                       : fmt::format("Choose from: {}.", join(valid));
}

}  // namespace abstrata
