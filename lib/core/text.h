#pragma once

#include <span>
#include <string>
#include <string_view>

namespace abstrata {

/// "1.5 GB", in powers of 1000.
std::string format_bytes(double bytes);

/// "0.4 s", "12 s", "3 min 20 s", "2 h 05 min".
std::string format_duration(double seconds);

/// "a, b, c".
std::string join(std::span<const std::string> words, std::string_view separator = ", ");

/// The valid word that `word` is most likely a misspelling of, or "" if none is close.
std::string nearest_word(std::string_view word, std::span<const std::string> valid);

/// A sentence that offers the nearest valid word or, if none is close, lists them all.
std::string suggest(std::string_view word, std::span<const std::string> valid);

}  // namespace abstrata
