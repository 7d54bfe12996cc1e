#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/samples.h"
#include "study/study.h"

namespace abstrata {

/// A data set as a planner has read it.
struct NewDataSet {
  std::string name;
  Definition definition;  ///< The settings that shaped it, and the checksums of its inputs.
  Samples samples;
  SampleFacts facts;            ///< `rows`, `columns` and `binary` are taken from `samples`.
  std::vector<int64_t> labels;  ///< One for each row, or none.
  std::optional<Samples> test;
  std::string note;  ///< Its origin and coding. The name and the size are put in front.
};

/// Adds the set to the study's data, layers and notes, with the task that stores it.
void add_data_set(Study& study, NewDataSet set);

}  // namespace abstrata
