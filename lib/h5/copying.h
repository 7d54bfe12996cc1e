#pragma once

#include <string>
#include <vector>

#include "h5/h5.h"

// Takes objects of any kind from one file to the same path in another.

namespace abstrata::h5 {

/// The path of every link, each group directly before what it holds. Follows no soft link.
std::vector<std::string> link_paths(const File& file);

/// False for a soft or external link, whatever it leads to.
bool is_group(const File& file, const std::string& path);

/// Whether the object or an attribute holds addresses of objects, which are void in another file.
bool holds_references(const File& file, const std::string& path);

/// Copies an object with all that it holds, or else a soft or external link.
void copy_link(const File& from, const File& to, const std::string& path);

/// If there are attributes and `to` has nothing at `path`, they go on a new group.
void copy_attributes(const File& from, const File& to, const std::string& path);

}  // namespace abstrata::h5
