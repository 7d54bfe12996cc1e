#include "system/memory.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>

#include "system/files.h"

namespace abstrata {
namespace {

double limit_among(const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    write_file(root.path() / name, text);
  }
  return control_group_memory(root.path());
}

TEST(Memory, TheTightestControlGroupAboveTheProcessCounts) {
  EXPECT_EQ(limit_among({{"proc/self/cgroup", "0::/job_7/step_0/task_1\n"},
                         {"sys/fs/cgroup/job_7/memory.max", "2000\n"},
                         {"sys/fs/cgroup/job_7/step_0/memory.max", "3000\n"},
                         {"sys/fs/cgroup/job_7/step_0/task_1/memory.max", "max\n"},
                         {"sys/fs/cgroup/job_8/memory.max", "1000\n"}}),
            2000);
}

TEST(Memory, ControlGroupsOfVersionOneAndOfContainersCount) {
  const std::string groups = "5:cpu,cpuacct:/other\n4:memory:/slurm/job:7\n0::/\n";
  EXPECT_EQ(limit_among({{"proc/self/cgroup", groups},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                         {"sys/fs/cgroup/memory/slurm/job:7/memory.limit_in_bytes", "4000\n"}}),
            4000);
  EXPECT_EQ(limit_among({{"proc/self/cgroup", groups},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n"}}),
            5000);
  EXPECT_EQ(limit_among({}), INFINITY);
}

}  // namespace
}  // namespace abstrata
