#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "results/pool.h"

namespace abstrata {

/// Counts of tasks. Work that entries share is counted once.
struct Tally {
  size_t planned = 0;
  size_t done = 0;
  size_t failed = 0;
  double estimated_seconds = 0;
  double estimated_seconds_done = 0;
  double seconds_taken = 0;

  bool complete() const { return done == planned; }
};

/// Tasks that failed with the same message.
struct Failure {
  std::string message;
  std::vector<Entry> entries;
};

struct StudyProgress {
  Tally total;
  std::map<std::string, Tally> by_kind;
  std::vector<Failure> failures;
  bool running = false;
};

StudyProgress measure_progress(const Pool& pool);

/// "40 of 64 tasks done (31% of the work); a job is running".
std::string describe(const StudyProgress& progress);

/// A line for each kind of task, and one for the whole.
std::vector<std::string> progress_bars(const StudyProgress& progress);

void print_failures(const StudyProgress& progress, std::ostream& out);

}  // namespace abstrata
