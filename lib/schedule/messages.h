#pragma once

#include <mpi.h>

#include <optional>
#include <thread>

#include "core/stopwatch.h"
#include "schedule/polling.h"
#include "system/library_lock.h"

// Calls into MPI that sleep where its own would spin, and leave it to other threads meanwhile.

namespace abstrata {

/// One thread of a rank receives the messages of each.
enum class Tag { tasks, heartbeat };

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

void send_message(int receiver, Tag tag, const auto& message) {
  complete([&](MPI_Request* request) {
    MPI_Isend(&message, sizeof message, MPI_BYTE, receiver, static_cast<int>(tag), MPI_COMM_WORLD,
              request);
  });
}

/// A message that has arrived, without waiting for one.
template <class Message>
std::optional<Message> receive_message(Tag tag) {
  const auto lock = lock_libraries();
  int arrived = 0;
  // A probe that finds nothing still takes messages in, which only the next one sees.
  for (int probe = 0; probe < 2 && arrived == 0; ++probe) {
    MPI_Iprobe(MPI_ANY_SOURCE, static_cast<int>(tag), MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
  }
  if (arrived == 0) return std::nullopt;
  Message message;
  MPI_Recv(&message, sizeof message, MPI_BYTE, MPI_ANY_SOURCE, static_cast<int>(tag),
           MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

}  // namespace abstrata
