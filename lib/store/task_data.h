#pragma once

#include <optional>
#include <string>
#include <vector>

#include "h5/h5.h"
#include "store/index.h"
#include "store/outputs.h"
#include "store/record.h"

namespace abstrata {

constexpr const char* scalars_name = "scalars";
constexpr size_t scalar_bytes = 256;

/// The datasets of one task.
class TaskData {
 public:
  TaskData(const h5::File& file, const TaskLocation& location) : file_(file), location_(location) {}

  void add(const Capacity& capacity) const;
  /// Whether the datasets open, and are as `add` would make them.
  bool has_room_for(const Capacity& capacity) const;
  /// Makes the same datasets appear in another group too.
  void link_into(const std::string& group) const;

  /// Writes the outputs, and notes their row counts and checksums in `record`.
  void write(const Outputs& outputs, const Capacity& capacity, Record& record) const;

  /// These give nothing where the data does not match the record's checksum.
  std::optional<std::vector<Scalar>> scalars(const Record& record) const;
  std::optional<Array> array(const std::string& name, const Record& record) const;
  std::optional<Outputs> outputs(const Record& record) const;

 private:
  std::string path(const std::string& name) const { return location_.group + "/" + name; }
  size_t part_of(const std::string& array) const;
  void write_scalars(const std::vector<Scalar>& scalars, Record& record) const;
  void write_array(const std::string& name, const Array& array, Record& record) const;

  const h5::File& file_;
  const TaskLocation& location_;
};

}  // namespace abstrata
