#pragma once

#include <string_view>

namespace abstrata {

/// Bytes of physical memory in this machine.
double machine_memory();

/// Refuses, with the estimate and `remedy`, a job that needs more memory than the machine has.
/// `bytes` is a real number so that a size claimed by a file cannot overflow on the way here.
void require_memory(double bytes, std::string_view job, std::string_view remedy);

/// Makes this process reuse freed blocks of up to 32 MB. The C library would give them back to the
/// kernel at once, and a short task can spend half its time faulting them in again.
void keep_freed_memory();

}  // namespace abstrata
