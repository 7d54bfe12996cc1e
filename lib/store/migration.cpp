#include "store/migration.h"

#include "store/definition_text.h"

namespace abstrata {

Digest current_digest(const StoredTask& task) {
  if (!task.definition.ends_with("\ntask = data\n")) return task.digest;
  // Up to 0.2.0, the lines that hold a data set's name were part of its digest.
  Digest digest;
  for (const auto& [key, value] : defined_values(task.definition)) {
    if (key.starts_with("data.") || key.starts_with("layers.")) continue;
    digest = digest.with(key).with(value.text);
  }
  return digest;
}

}  // namespace abstrata
