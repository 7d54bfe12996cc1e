#include "store/open_results.h"

#include <fcntl.h>

#include "core/error.h"
#include "system/files.h"

namespace abstrata {
namespace {

h5::File open_readable(const std::filesystem::path& path) {
  const FileDescriptor readable(path, O_RDONLY);  // Gives the plainer message for a wrong path.
  return h5::File::open(path);
}

}  // namespace

OpenResults::OpenResults(const std::filesystem::path& results_path) try
    : path(results_path), file(open_readable(path)), index(read_index(file, path)), records(file) {
  for (size_t id = 0; id < index.tasks.size(); ++id) {
    StoredTask& task = index.tasks[id];
    const Record record = records.read(id);
    if (record.intact(task.digest)) {
      task.state = static_cast<TaskState>(record.state);
      task.seconds = record.seconds;
      task.message = text_of(record.message);
    } else if (!record.blank()) {
      torn.push_back(id);
    }
  }
} catch (const h5::Error& error) {
  refuse("{} is not a results file of abstrata, or is cut off or damaged ({}).",
         results_path.string(), error.what());
}

std::optional<Outputs> OpenResults::sound_outputs(size_t task) const {
  try {
    return data(task).outputs(records.read(task));
  } catch (const h5::Error&) {
    return std::nullopt;
  }
}

}  // namespace abstrata
