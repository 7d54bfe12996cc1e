#include "schedule/ranks.h"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "core/error.h"
#include "core/stopwatch.h"
#include "schedule/polling.h"
#include "system/library_lock.h"

namespace abstrata {
namespace {

const char* launcher_rank_text() {
  const char* const text = std::getenv("PMIX_RANK");
  return text != nullptr ? text : std::getenv("PMI_RANK");
}

/// Defaults for Open MPI. The user's own settings stay.
void tune_open_mpi() {
  // The default I/O layer can hang on a semaphore that a killed job left; ROMIO has none.
  setenv("OMPI_MCA_io_romio321_priority", "100", 0);
  setenv("OMPI_MCA_io_romio341_priority", "100", 0);
  setenv("OMPI_MCA_sharedfp", "^sm,lockedfile,individual", 0);
  if (launcher_rank_text() != nullptr) return;
  // Alone there is no one to talk to: skip the helper daemon and the search for networks.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Isolated processes would all take the same session folder, and delete it under each other.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("OMPI_MCA_osc", "sm", 0);
}

/// Starts a non-blocking call with `start(request)` and sleeps until it is complete.
void complete(const auto& start) {
  auto lock = lock_libraries();
  MPI_Request request = MPI_REQUEST_NULL;
  start(&request);
  for (const Stopwatch waiting;;) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
    lock.unlock();
    std::this_thread::sleep_for(poll_interval(waiting.seconds()));
    lock.lock();
  }
}

}  // namespace

int launched_rank() {
  const char* const text = launcher_rank_text();
  return text != nullptr ? std::atoi(text) : 0;
}

Ranks::Ranks() {
  tune_open_mpi();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) abort("this MPI library does not allow threads");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

Ranks::~Ranks() { MPI_Finalize(); }

std::vector<std::string> Ranks::gather(const std::string& text) const {
  const int size = static_cast<int>(text.size());
  std::vector<int> sizes(static_cast<size_t>(size_));
  complete([&](MPI_Request* request) {
    MPI_Iallgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, request);
  });
  std::vector<int> starts(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string all(static_cast<size_t>(starts.back() + sizes.back()), '\0');
  complete([&](MPI_Request* request) {
    MPI_Iallgatherv(text.data(), size, MPI_CHAR, all.data(), sizes.data(), starts.data(), MPI_CHAR,
                    MPI_COMM_WORLD, request);
  });
  std::vector<std::string> texts;
  for (size_t i = 0; i < sizes.size(); ++i) texts.push_back(all.substr(starts[i], sizes[i]));
  return texts;
}

std::string Ranks::broadcast(const std::string& text) const {
  return gather(is_root() ? text : "").front();
}

void Ranks::together(const std::function<void()>& step) const {
  constexpr char bad_input = 'i';
  constexpr char other_fault = 'f';
  std::string problem;
  try {
    step();
  } catch (const InputError& error) {
    problem = bad_input + std::string(error.what());
  } catch (const std::exception& error) {
    problem = other_fault + std::string(error.what());
  }
  const std::vector<std::string> problems = gather(problem);
  const auto first = std::ranges::find_if_not(problems, &std::string::empty);
  if (first == problems.end()) return;
  const auto rank = first - problems.begin();
  const std::string message = (rank == 0 ? "" : fmt::format("rank {}: ", rank)) + first->substr(1);
  if (first->front() == bad_input) throw InputError(message);
  throw std::runtime_error(message);
}

void Ranks::send(int receiver, int32_t kind, uint64_t task) const {
  const Message message{rank_, kind, task};
  complete([&](MPI_Request* request) {
    MPI_Isend(&message, sizeof message, MPI_BYTE, receiver, 0, MPI_COMM_WORLD, request);
  });
}

std::optional<Ranks::Message> Ranks::receive() const {
  if (size_ == 1) return std::nullopt;
  const auto lock = lock_libraries();
  int arrived = 0;
  // A probe that finds nothing still takes messages in, which only the next one sees.
  for (int probe = 0; probe < 2 && arrived == 0; ++probe) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
  }
  if (arrived == 0) return std::nullopt;
  Message message;
  MPI_Recv(&message, sizeof message, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  return message;
}

void Ranks::abort(const std::string& reason) {
  fmt::print(stderr, "error: {}\n", reason);
  MPI_Abort(MPI_COMM_WORLD, exit_failed);
  std::_Exit(exit_failed);
}

}  // namespace abstrata
