#include "data/array/columns.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

std::optional<size_t> as_position(std::string_view word) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) return {};
  return number;
}

std::unordered_multimap<std::string_view, size_t> index_names(std::span<const std::string> names) {
  std::unordered_multimap<std::string_view, size_t> columns(names.size());
  for (size_t column = 0; column < names.size(); ++column) columns.emplace(names[column], column);
  return columns;
}

struct ColumnFinder {
  size_t count;
  std::span<const std::string> names;
  const std::string& origin;
  std::string_view noun;
  std::unordered_multimap<std::string_view, size_t> named = index_names(names);
  bool by_position =
      std::ranges::none_of(names, [](const auto& name) { return as_position(name).has_value(); });

  size_t find(const std::string& word) const {
    const size_t matches = named.count(word);
    if (matches == 1) return named.find(word)->second;
    if (matches > 1) refuse("{} has {} columns named '{}'. Rename them.", origin, matches, word);
    const size_t position = by_position ? as_position(word).value_or(0) : 0;
    if (position >= 1 && position <= count) return position - 1;
    if (names.empty()) {
      refuse("{} has no column '{}'. Its columns have no names: give numbers from 1 to {}.", origin,
             word, count);
    }
    std::vector<std::string> valid(names.begin(), names.end());
    std::erase(valid, "");
    const bool listable = valid.size() <= 50 || !nearest_word(word, valid).empty();
    refuse("{} has no {} '{}'. {}", origin, noun, word,
           listable
               ? suggest(word, valid)
               : fmt::format("Its {}s run from '{}' to '{}'.", noun, valid.front(), valid.back()));
  }

  /// Sets `kept` to `value` for each column that `words` name.
  void mark(std::span<const std::string> words, bool value, std::vector<bool>& kept) const {
    for (const std::string& word : words) {
      const size_t colon = named.contains(word) ? word.npos : word.find(':');
      const size_t first = find(word.substr(0, colon));
      const size_t last = colon == word.npos ? first : find(word.substr(colon + 1));
      if (last < first) refuse("the range '{}' runs backwards in {}. Swap its ends.", word, origin);
      for (size_t column = first; column <= last; ++column) kept[column] = value;
    }
  }
};

}  // namespace

std::vector<size_t> choose_columns(size_t count, std::span<const std::string> names,
                                   const ReadingOptions& options, const std::string& origin,
                                   std::string_view noun) {
  std::vector<bool> kept(count, options.keep.empty());
  if (options.chooses_columns()) {
    const ColumnFinder finder{count, names, origin, noun};
    finder.mark(options.keep, true, kept);
    finder.mark(options.drop, false, kept);
  }
  std::vector<size_t> columns;
  for (size_t column = 0; column < count; ++column) {
    if (kept[column]) columns.push_back(column);
  }
  if (columns.empty()) refuse("no {} of {} is left. Drop fewer.", noun, origin);
  return columns;
}

bool has_word(std::string_view name, std::span<const std::string_view> words) {
  std::vector<std::string> parts(1);
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    const bool is_letter = std::isalpha(letter) != 0 || letter > 127;
    if (!is_letter || (std::isupper(letter) != 0 && std::islower(last) != 0)) parts.emplace_back();
    if (is_letter) parts.back() += static_cast<char>(std::tolower(letter));
    last = letter;
  }
  return std::ranges::find_first_of(parts, words) != parts.end();
}

std::string quoted_columns(std::span<const std::string> names) {
  constexpr size_t most_listed = 8;
  return fmt::format("column{} '{}'{}", names.size() > 1 ? "s" : "",
                     join(names.first(std::min(names.size(), most_listed)), "', '"),
                     names.size() > most_listed ? ", ..." : "");
}

}  // namespace abstrata
