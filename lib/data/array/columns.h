#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/array/reading_options.h"

namespace abstrata {

/// The positions, in the file's order, of the columns that `options` keeps among `count`. `names`
/// may be empty. A number is a position only where no name is a number.
std::vector<size_t> choose_columns(size_t count, std::span<const std::string> names,
                                   const ReadingOptions& options, const std::string& origin,
                                   std::string_view noun = "column");

/// Whether a name such as "Time (s)", "frame_idx" or "trialID" has one of these lower-case words.
bool has_word(std::string_view name, std::span<const std::string_view> words);

/// "column 'a'" or "columns 'a', 'b'", cut short if there are many.
std::string quoted_columns(std::span<const std::string> names);

}  // namespace abstrata
