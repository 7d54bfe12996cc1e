#pragma once

#include <string>
#include <vector>

#include "common/command_line.h"
#include "plan/study.h"

namespace abstrata {

// A one-file command offers the keys of a study's table as options, with '-' for '_'.

/// The keys of a planner's first table that `wanted` accepts.
std::vector<Key> keys_of_planner(const std::string& planner,
                                 const std::function<bool(const std::string&)>& wanted);

std::vector<Option> options_for(const std::vector<Key>& keys);

/// Sets those of `keys` that were given as options, in the table at `table`.
void set_keys(StudyFile& study, const std::vector<std::string>& table, const std::vector<Key>& keys,
              const Arguments& arguments);

}  // namespace abstrata
