#pragma once

#include <optional>
#include <string>
#include <vector>

#include "h5/h5.h"

// What files of other programs have and the results file has not.

namespace abstrata::h5 {

struct Object {
  std::string name;  ///< Its path, without the leading slash.
  bool is_group = false;
  std::string problem;  ///< Why it cannot be opened, if so.
};

/// The groups and datasets that can be reached through hard, soft and external links, each under
/// one name, in alphabetical order.
std::vector<Object> reachable_objects(const File& file);

/// The attribute of the object at `path`, if it has one of that name that is a single number.
std::optional<size_t> count_attribute(const File& file, const std::string& path,
                                      const std::string& name);

/// The strings of a dataset, of fixed length or not.
std::vector<std::string> read_texts(const Dataset& dataset);

/// The name of a filter that the dataset was compressed with and this library lacks, or "".
std::string missing_filter(const Dataset& dataset);

/// The steps along the first axis that are compressed together, or 1.
size_t rows_of_a_chunk(const Dataset& dataset);

/// The file that holds the dataset, which behind an external link is not the one that was opened.
std::filesystem::path file_of(const Dataset& dataset);

}  // namespace abstrata::h5
