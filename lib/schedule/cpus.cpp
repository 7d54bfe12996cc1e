#include "schedule/cpus.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string_view>

#include "core/archive.h"
#include "system/files.h"

namespace abstrata {
namespace {

/// Open MPI 4 passes its options on in the environment; 5 leaves them on its own command line.
std::string launcher_options() {
  std::string options = read_file(fmt::format("/proc/{}/cmdline", getppid()));
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (text.starts_with("OMPI_MCA_") || text.starts_with("PRTE_MCA_")) options += text;
  }
  return options;
}

bool binding_may_be_wanted() {
  // Under "prted", Open MPI 5's daemon on the other nodes, there is no telling.
  constexpr std::array signs{"bind-to",  "binding_policy", ":pe",      ":PE",
                             "cpu-set",  "cpu_set",        "cpu-list", "cpu_list",
                             "rankfile", "rank_file",      "prted"};
  const std::string options = launcher_options();
  return std::ranges::any_of(signs,
                             [&](auto sign) { return options.find(sign) != std::string::npos; });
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

void widen_default_binding(char** arguments) {
  if (std::getenv("OMPI_COMM_WORLD_RANK") == nullptr || binding_may_be_wanted()) return;
  // The parent is mpirun or its daemon, and has all the CPUs that the job was given on this node.
  cpu_set_t mask;
  if (sched_getaffinity(getppid(), sizeof mask, &mask) != 0) return;
  const size_t before = own_cpus().cpus.size();
  sched_setaffinity(0, sizeof mask, &mask);
  // $OMP_PROC_BIND narrows the binding at every start, so there must be only one more.
  constexpr const char* restarted = "ABSTRATA_RESTARTED";
  if (own_cpus().cpus.size() == before || std::getenv(restarted) != nullptr) return;
  setenv(restarted, "1", 1);
  std::error_code ignored;  // Going on without the restart is only slower.
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), arguments);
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
