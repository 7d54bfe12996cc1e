#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "schedule/ranks.h"

namespace abstrata {

/// Where a rank may run.
struct CpuSet {
  std::string host;
  std::vector<int> cpus;  ///< In rising order.
  void serialise(auto& archive) { archive(host, cpus); }
};

/// The threads that `rank` should run so that ranks which may use the same CPUs share them out.
size_t fair_thread_count(const std::vector<CpuSet>& ranks, size_t rank);

/// `fair_thread_count` for this rank. All ranks call it together.
size_t share_cpus(const Ranks& ranks);

}  // namespace abstrata
