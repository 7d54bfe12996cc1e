#include "schedule/ranks.h"

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "schedule/heartbeat.h"
#include "schedule/messages.h"
#include "system/log.h"

namespace abstrata {

int launched_rank() {
  for (const char* const name : {"PMIX_RANK", "PMI_RANK"}) {
    if (const char* const text = std::getenv(name)) return std::atoi(text);
  }
  return 0;
}

Ranks::Ranks(double patience) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) abort("this MPI library does not allow threads");
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  hosts_ = gather(name.data());
  if (size_ > 1) heartbeat_ = std::make_unique<Heartbeat>(rank_, hosts_, patience);
}

Ranks::~Ranks() {
  heartbeat_.reset();
  MPI_Finalize();
}

size_t Ranks::count_on_host() const { return std::ranges::count(hosts_, host()); }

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

void Ranks::broadcast_bytes(std::span<std::byte> bytes) const {
  // In pieces, since a long wait polls ever more rarely, and MPI moves data only when polled.
  while (size_ > 1 && !bytes.empty()) {
    const size_t size = std::min<size_t>(bytes.size(), 1 << 22);
    complete([&](MPI_Request* request) {
      MPI_Ibcast(bytes.data(), static_cast<int>(size), MPI_BYTE, 0, MPI_COMM_WORLD, request);
    });
    bytes = bytes.subspan(size);
  }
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
  send_message(receiver, Tag::tasks, Message{rank_, kind, task});
}

std::optional<Ranks::Message> Ranks::receive() const {
  return size_ == 1 ? std::nullopt : receive_message<Message>(Tag::tasks);
}

void Ranks::abort(const std::string& reason, ExitCode code) {
  log_line("error: {}", reason);
  // Without the lock, whose holder may be waiting for ever.
  MPI_Abort(MPI_COMM_WORLD, code);
  std::_Exit(code);
}

}  // namespace abstrata
