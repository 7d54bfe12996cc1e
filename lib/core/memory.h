#pragma once

#include <string_view>

namespace abstrata {

/// Bytes of physical memory in this machine.
double machine_memory();

/// Refuses, with the estimate and `remedy`, a job that needs more memory than the machine has.
/// `bytes` is a real number so that a size claimed by a file cannot overflow on the way here.
void require_memory(double bytes, std::string_view job, std::string_view remedy);

}  // namespace abstrata
