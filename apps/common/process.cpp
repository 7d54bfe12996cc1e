#include "common/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>
#include <string>
#include <vector>

#include "core/error.h"
#include "h5/damage.h"
#include "system/files.h"
#include "system/stop.h"

namespace abstrata {
namespace {

// Signals

std::array<struct sigaction, NSIG> earlier_actions;

void handle_signal(int number, void (*handler)(int), unsigned flags = 0) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(number, &action, &earlier_actions.at(number));
}

bool started_under_nohup = false;

void note_nohup(int /*count*/, char** /*arguments*/, char** /*environment*/) {
  struct sigaction action {};
  started_under_nohup = sigaction(SIGHUP, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// UCX, which an MPI may be linked with, takes SIGHUP as it is loaded. This runs before that.
[[gnu::used, gnu::section(".preinit_array")]] const auto before_libraries = &note_nohup;

void on_stop_signal(int /*number*/) { request_stop(); }

void on_crash(int number) {
  if (const std::string* const line = h5::RefusalOnCrash::current_line()) {
    const bool told = write(STDERR_FILENO, line->data(), line->size()) > 0;
    _exit(told ? exit_bad_input : exit_failed);
  }
  sigaction(number, &earlier_actions[number], nullptr);
  raise(number);
}

// Launchers

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

int number_in(const char* name) { return is_set(name) ? std::atoi(std::getenv(name)) : 0; }

std::vector<std::string> variables_starting(std::initializer_list<std::string_view> prefixes) {
  std::vector<std::string> found;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    const auto matches = [&](std::string_view prefix) { return text.starts_with(prefix); };
    if (std::ranges::any_of(prefixes, matches)) found.emplace_back(text);
  }
  return found;
}

bool has_terminal() {
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  return terminal >= 0 && close(terminal) == 0;
}

std::optional<int> announced_ranks() {
  if (is_set("OMPI_COMM_WORLD_SIZE")) return number_in("OMPI_COMM_WORLD_SIZE");
  const bool has_rank = is_set("PMIX_RANK") || is_set("PMI_RANK");
  const int least = std::max({number_in("PMIX_RANK") + 1, number_in("PMI_RANK") + 1,
                              number_in("PMI_SIZE"), number_in("SLURM_STEP_NUM_TASKS")});
  if (is_set("SLURM_STEP_NUM_TASKS")) {
    const bool is_the_task = number_in("SLURM_TASK_PID") == getpid();
    // A command typed after `srun --pty bash` inherits that shell's rank, but has no partners.
    if (least == 1 || (!is_the_task && has_terminal())) return std::nullopt;
    if (is_the_task && !has_rank) {
      refuse(
          "srun started {} copies with no way to find each other. Use 'srun --mpi=pmix' or mpirun.",
          least);
    }
  }
  return has_rank ? std::optional(least) : std::nullopt;
}

/// Defaults for Open MPI. The user's own settings stay.
void tune_open_mpi(bool alone) {
  setenv("OMPI_MCA_io_romio321_priority", "100", 0);
  setenv("OMPI_MCA_io_romio341_priority", "100", 0);
  // Without ROMIO there must be a shared file pointer, though nothing uses it. The other kinds hang
  // on a semaphore that a killed job left, or need a file of their own.
  setenv("OMPI_MCA_sharedfp", "individual", 0);
  if (!alone) return;
  // MPI would look for a launcher's server, and abort.
  for (const std::string& variable : variables_starting({"SLURM_", "PMI_", "PMIX_"})) {
    if (!variable.starts_with("PMIX_MCA_"))
      unsetenv(variable.substr(0, variable.find('=')).c_str());
  }
  // There is no one to talk to: skip the helper daemon and the search for networks.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Isolated processes would all take the same session folder, and delete it under each other.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("OMPI_MCA_osc", "sm", 0);
}

// CPUs

bool binding_may_be_wanted() {
  // Open MPI 4 passes its options on in the environment; 5 leaves them on its own command line.
  std::string options = read_file(fmt::format("/proc/{}/cmdline", getppid()));
  for (const std::string& set : variables_starting({"OMPI_MCA_", "PRTE_MCA_"})) options += set;
  // Under "prted", Open MPI 5's daemon on the other nodes, there is no telling.
  constexpr std::array signs{"bind-to",  "binding_policy", ":pe",      ":PE",
                             "cpu-set",  "cpu_set",        "cpu-list", "cpu_list",
                             "rankfile", "rank_file",      "prted"};
  return std::ranges::any_of(signs,
                             [&](auto sign) { return options.find(sign) != std::string::npos; });
}

bool gets_one_thread(char** arguments, int cpus) {
  std::string line;
  for (char** word = arguments; *word != nullptr; ++word) line += *word + std::string("=");
  // The first ranks of a node get the CPUs that are left over.
  return line.find("=--threads=1=") != std::string::npos ||
         cpus <= number_in("OMPI_COMM_WORLD_LOCAL_SIZE") + number_in("OMPI_COMM_WORLD_LOCAL_RANK");
}

/// Undoes the binding that mpirun applies unasked, which would leave most of a machine idle. One
/// that the user or SLURM asked for is kept.
void widen_default_binding(char** arguments) {
  if (!is_set("OMPI_COMM_WORLD_RANK") || binding_may_be_wanted()) return;
  // The parent is mpirun or its daemon, and has all the CPUs that the job was given on this node.
  cpu_set_t own;
  cpu_set_t all;
  if (sched_getaffinity(0, sizeof own, &own) != 0 ||
      sched_getaffinity(getppid(), sizeof all, &all) != 0 || CPU_EQUAL(&own, &all) ||
      sched_setaffinity(0, sizeof all, &all) != 0) {
    return;
  }
  // OpenMP counted the CPUs when it was loaded, and would make a larger team sleep at every
  // barrier. $OMP_PROC_BIND narrows the binding at every start, so there must be only one more.
  constexpr const char* restarted = "ABSTRATA_RESTARTED";
  if (gets_one_thread(arguments, CPU_COUNT(&all)) || is_set(restarted)) return;
  setenv(restarted, "1", 1);
  std::error_code ignored;  // Going on without the restart is only slower.
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), arguments);
}

}  // namespace

void set_up_process() {
  // glibc would give freed blocks back to the kernel at once, and a short task can spend half its
  // time faulting them in again. These are where its own sliding limits would end up.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) handle_signal(number, on_crash);
  handle_signal(SIGXFSZ, SIG_IGN);
  h5::start_without_shutdown();
}

std::optional<int> prepare_launch(char** arguments) {
  widen_default_binding(arguments);
  const std::optional<int> ranks = announced_ranks();
  // A scheduler's warning may come while MPI starts.
  if (ranks) handle_signal(SIGUSR1, on_stop_signal);
  tune_open_mpi(!ranks);
  return ranks;
}

void stop_on_signals() {
  for (const int number : {SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    handle_signal(number, on_stop_signal);
  }
  if (started_under_nohup) handle_signal(SIGHUP, SIG_IGN);
  handle_signal(SIGINT, on_stop_signal, SA_RESETHAND);
  handle_signal(SIGPIPE, SIG_IGN);
}

}  // namespace abstrata

// glibc often cannot reuse a freed aligned block for the next of its size, and a rank would grow
// with every task. So aligned blocks are cut from plain ones, whose address precedes them. The
// address sanitizer brings its own, which see a block's exact ends.
#ifndef __SANITIZE_ADDRESS__

void* operator new(size_t bytes, std::align_val_t alignment) {
  const auto step = std::max(static_cast<size_t>(alignment), sizeof(void*));
  auto* const plain = static_cast<std::byte*>(operator new(bytes + step));
  std::byte* const aligned = plain + step - reinterpret_cast<uintptr_t>(plain) % step;
  std::memcpy(aligned - sizeof plain, &plain, sizeof plain);
  return aligned;
}

void operator delete(void* aligned, std::align_val_t /*alignment*/) noexcept {
  if (aligned != nullptr) operator delete(static_cast<void**>(aligned)[-1]);
}

void operator delete(void* aligned, size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(aligned, alignment);
}

#endif
