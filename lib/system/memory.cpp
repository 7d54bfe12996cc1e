#include "system/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace abstrata {
namespace {

thread_local size_t ranks_alike = 1;

/// The least number in the files called `name`, from `folder` down to its `group`. A container sees
/// only the first of them.
double least_limit(std::filesystem::path folder, const std::filesystem::path& group,
                   const char* name) {
  double least = INFINITY;
  for (const std::filesystem::path& part : group) {
    folder /= part.relative_path();
    if (double bytes = 0; std::ifstream(folder / name) >> bytes) least = std::min(least, bytes);
  }
  return least;
}

double process_memory_limit() {
  rlimit addresses{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &addresses);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(addresses.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? INFINITY : static_cast<double>(least);
}

}  // namespace

double control_group_memory(const std::filesystem::path& root) {
  const std::filesystem::path groups = root / "sys/fs/cgroup";
  std::ifstream memberships(root / "proc/self/cgroup");
  double least = INFINITY;
  for (std::string number, controller, group; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controller, ':') &&
                                              std::getline(memberships, group);) {
    if (controller.empty()) least = std::min(least, least_limit(groups, group, "memory.max"));
    if (controller == "memory") {
      least = std::min(least, least_limit(groups / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

double peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void require_memory(double bytes, std::string_view work, std::string_view remedy, size_t ranks) {
  static const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  static const double group = control_group_memory();
  const double node = std::min(machine, group);
  const double own = std::min(node, process_memory_limit());
  const char* const node_has = group < machine ? "the job may use" : "this machine has";
  if (bytes > own) {
    refuse("{} needs about {} of memory, and {} {}. {}", work, format_bytes(bytes),
           own < node ? "ulimit allows" : node_has, format_bytes(own), remedy);
  }
  if (const double all = bytes * static_cast<double>(ranks); all > node) {
    refuse(
        "{} needs about {} of memory for the {} ranks on this node, and {} {}. Start fewer ranks, "
        "which get more threads each, or ask for more memory.",
        work, format_bytes(all), ranks, node_has, format_bytes(node));
  }
}

void require_memory(double bytes, std::string_view work, std::string_view remedy) {
  require_memory(bytes, work, remedy, ranks_alike);
}

EveryRankAlike::EveryRankAlike(size_t ranks) { ranks_alike = ranks; }

EveryRankAlike::~EveryRankAlike() { ranks_alike = 1; }

}  // namespace abstrata
