#include "schedule/cpus.h"

#include <sched.h>

#include <algorithm>
#include <span>

#include "core/archive.h"

namespace abstrata {
namespace {

std::vector<int> own_cpus() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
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

size_t share_cpus(const Ranks& ranks) {
  CpuSet own{ranks.host(), own_cpus()};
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
