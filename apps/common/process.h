#pragma once

#include <optional>

// All that changes the process as a whole: its allocator, signals, environment and CPUs. The
// libraries do none of it.

namespace abstrata {

/// Tunes the allocator, turns a crash under `h5::RefusalOnCrash` into its refusal, and makes a
/// file-size limit fail the write instead of ending the process. Call it first.
void set_up_process();

/// Prepares the environment for MPI, and may start the program again with its `arguments`. Returns
/// the fewest ranks that MPI should find if a launcher started this process, and nothing if it is
/// alone. Refuses copies that srun started with no way to find each other.
std::optional<int> prepare_launch(char** arguments);

/// Makes the signals with which terminals and schedulers end a job request a stop, and lets the job
/// outlive a closed pipe. A second SIGINT ends the process at once.
void stop_on_signals();

}  // namespace abstrata
