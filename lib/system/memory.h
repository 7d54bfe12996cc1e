#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace abstrata {

// Bytes are real numbers, so that a size claimed by a file cannot overflow on the way here.

/// The tightest memory limit of this process's control group and those above it, or infinity.
/// `root` is where /proc and /sys are.
double control_group_memory(const std::filesystem::path& root = "/");

/// The most that this process has held at once.
double peak_memory();

/// Refuses, with the estimate and `remedy`, work for which each of `ranks` processes on this node
/// needs `bytes`, if that exceeds the machine's memory, its control group's limit, or `ulimit`.
void require_memory(double bytes, std::string_view work, std::string_view remedy, size_t ranks);

/// The same for this rank alone or, during an `EveryRankAlike`, for all on its node.
void require_memory(double bytes, std::string_view work, std::string_view remedy);

/// Marks a stretch in which each of the `ranks` on this node does what this thread does.
class EveryRankAlike {
 public:
  explicit EveryRankAlike(size_t ranks);
  EveryRankAlike(const EveryRankAlike&) = delete;
  EveryRankAlike& operator=(const EveryRankAlike&) = delete;
  ~EveryRankAlike();
};

}  // namespace abstrata
