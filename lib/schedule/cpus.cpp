#include "schedule/cpus.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>

#include "core/archive.h"

namespace abstrata {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

bool binding_was_asked_for() {
  const char* const mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
  const auto has_cores_per_rank = [](std::string_view policy) {
    return policy.find("pe=") != std::string_view::npos ||
           policy.find("PE=") != std::string_view::npos;
  };
  return std::ranges::any_of(
             std::array{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                        "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_rmaps_rank_file_path",
                        "OMPI_MCA_orte_rankfile"},
             is_set) ||
         (mapping != nullptr && has_cores_per_rank(mapping));
}

CpuSet own_cpus() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  CpuSet own{host.data()};
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) own.cpus.push_back(cpu);
  }
  return own;
}

}  // namespace

size_t fair_thread_count(const std::vector<CpuSet>& ranks, size_t rank) {
  const CpuSet& own = ranks.at(rank);
  const auto is_own = [&](int cpu) { return std::ranges::binary_search(own.cpus, cpu); };
  const auto competes = [&](const CpuSet& other) {
    return other.host == own.host && std::ranges::any_of(other.cpus, is_own);
  };
  const auto sharing = std::max<size_t>(std::ranges::count_if(ranks, competes), 1);
  const auto turn =
      static_cast<size_t>(std::ranges::count_if(std::span(ranks).first(rank), competes));
  const size_t extra = turn < own.cpus.size() % sharing ? 1 : 0;
  return std::max<size_t>(own.cpus.size() / sharing + extra, 1);
}

void widen_default_binding() {
  if (!is_set("OMPI_COMM_WORLD_RANK") || binding_was_asked_for()) return;
  // The parent is mpirun or its daemon, and has all the CPUs that the job was given on this node.
  cpu_set_t mask;
  if (sched_getaffinity(getppid(), sizeof mask, &mask) == 0) {
    sched_setaffinity(0, sizeof mask, &mask);
  }
}

size_t share_cpus(const Ranks& ranks) {
  CpuSet own = own_cpus();
  Archive packed;
  packed(own);
  const auto* const first = reinterpret_cast<const char*>(packed.bytes().data());
  std::vector<CpuSet> all;
  for (const std::string& text : ranks.gather({first, packed.bytes().size()})) {
    const auto bytes = std::as_bytes(std::span(text));
    Archive archive({bytes.begin(), bytes.end()});
    archive(all.emplace_back());
  }
  return fair_thread_count(all, static_cast<size_t>(ranks.rank()));
}

}  // namespace abstrata
