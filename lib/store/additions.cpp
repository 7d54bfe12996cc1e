#include "store/additions.h"

#include <set>

#include "h5/copying.h"

namespace abstrata {
namespace {

/// The datasets of all results, and the groups that lead to them.
std::set<std::string> paths_of_results(const Index& index) {
  std::set<std::string> paths;
  for (const Entry& entry : index.entries) {
    paths.insert(entry.group + "/" + scalars_name);
    for (const std::string& array : index.locations.at(entry.task).arrays) {
      paths.insert(entry.group + "/" + array);
    }
    for (std::string group = entry.group; !group.empty(); group.erase(group.rfind('/'))) {
      paths.insert(group);
    }
  }
  return paths;
}

}  // namespace

std::vector<std::string> carry_additions(const OpenResults& from, const h5::File& to) {
  std::vector<std::string> missed;
  const auto attempt = [&](const std::string& path, const auto& step) {
    try {
      step();
    } catch (const h5::Error&) {
      missed.push_back(path);
    }
  };
  std::vector<std::string> paths;
  attempt("/", [&] { h5::copy_attributes(from.file, to, "/"); });
  attempt("/", [&] { paths = h5::link_paths(from.file); });

  const std::set<std::string> results = paths_of_results(from.index);
  std::string copied_whole = "none";
  for (const std::string& path : paths) {
    attempt(path, [&] {
      if (results.contains(path) || (to.has(path) && !path.starts_with(copied_whole) &&
                                     (is_in_index(path) || h5::is_group(from.file, path)))) {
        h5::copy_attributes(from.file, to, path);
        return;
      }
      if (!path.starts_with(copied_whole)) {
        copied_whole = path + "/";
        h5::copy_link(from.file, to, path);
      }
      if (h5::holds_references(from.file, path)) missed.push_back(path);
    });
  }
  return missed;
}

}  // namespace abstrata
