#include "store/migration.h"

#include <sstream>

namespace abstrata {

Digest current_digest(const StoredTask& task) {
  if (!task.definition.ends_with("\ntask = data\n")) return task.digest;
  // Up to 0.2.0, the lines that hold a data set's name were part of its digest.
  Digest digest;
  std::istringstream lines(task.definition);
  for (std::string line; std::getline(lines, line);) {
    const size_t equals = line.find(" = ");
    if (line.starts_with("data.") || line.starts_with("layers.") || equals == line.npos) continue;
    digest = digest.with(line.substr(0, equals)).with(line.substr(equals + 3));
  }
  return digest;
}

}  // namespace abstrata
