#pragma once

#include <string>

#include "job/job.h"

namespace abstrata {

/// What a job would do and cost, from short trials on this machine. It refuses what `run_job`
/// would refuse, needs no MPI, and changes no file.
std::string describe_job(const StudyFile& file, const JobOptions& options);

}  // namespace abstrata
