#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace abstrata {

/// The files that a command writes into a folder. It replaces only what abstrata wrote there and
/// no one has changed since, which it knows from a list that it keeps in that folder.
class OutputFiles {
 public:
  /// Refuses, with nothing changed, if any of `names` (relative to `folder`) may not be replaced.
  /// Nor may any of the command's `inputs`, whoever wrote it.
  OutputFiles(std::filesystem::path folder, std::span<const std::string> names,
              std::span<const std::string> inputs = {});

  /// Has `write_to` write one of those files, given its path, and lists it.
  void write(const std::string& name,
             const std::function<void(const std::filesystem::path&)>& write_to) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace abstrata
