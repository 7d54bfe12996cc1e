#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/samples.h"
#include "plan/study.h"

namespace abstrata {

/// Lines for the definition of the task that stores an input. They stay out of its digest, and show
/// why results that were stored from the same file do not fit, and the way back to them.
struct InputRemarks {
  std::string key;                  ///< That names the input in the study.
  std::vector<std::string> reader;  ///< What the reader decided.
  std::optional<Digest> checksum;

  Definition lines() const;
};

/// A data set as a planner has read it.
struct NewDataSet {
  std::string name;
  Samples samples;
  SampleFacts facts;            ///< `rows`, `columns` and `binary` are taken from `samples`.
  std::vector<int64_t> labels;  ///< One for each row, or none.
  std::optional<Samples> test;
  std::string note;  ///< Its origin and coding. The name and the size are put in front.
  InputRemarks remarks;
  std::vector<std::string> parts;  ///< Of a union.
};

/// Of the values alone, so the same in whatever file and format they came.
Digest digest_of(const Samples& samples);

/// `facts` with the size and kind of `samples`.
SampleFacts facts_of(const Samples& samples, SampleFacts facts);

/// Gives tasks these samples, which stay in memory.
decltype(Layer::samples) holding(Samples samples);

/// The task of kind "data" that stores the facts of `layer`. `arrays` gives what else to store.
Task facts_task(const Layer& layer, std::map<std::string, ArrayShape> shapes = {},
                std::function<std::map<std::string, Array>(const TaskContext&)> arrays = {});

/// Adds the set to the study's data, layers and notes, with the task that stores it.
void add_data_set(Study& study, NewDataSet set);

}  // namespace abstrata
