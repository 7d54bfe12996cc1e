#include "store/layout.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "system/files.h"
#include "system/stop.h"

namespace abstrata {
namespace {

double whole_pages(size_t bytes) {
  return std::ceil(static_cast<double>(bytes) / page_bytes) * page_bytes;
}

[[noreturn]] void refuse_for_space(const std::filesystem::path& path, double bytes,
                                   const std::string& cause) {
  refuse("cannot make room for {} ({}): {}. Nothing was changed. Free some space or use -o.",
         path.string(), format_bytes(bytes), cause);
}

PendingFile replacement_for(const std::filesystem::path& path) {
  // Through a symbolic link, it is the target that must be replaced.
  return PendingFile(std::filesystem::weakly_canonical(path));
}

void add_datasets(const std::filesystem::path& path, const ResultsLayout& layout) {
  const Index& index = layout.index;
  h5::File created = h5::File::create(path, page_bytes);
  write_index(created, index);
  RecordTable::add_to(created, index.tasks.size());
  created.close();

  // At each allocation HDF5 searches all the gaps that alignment has left, which would make the
  // time quadratic. It forgets them when the file is closed.
  constexpr size_t entries_at_once = 32;
  for (size_t first = 0; first < index.entries.size(); first += entries_at_once) {
    heed_stop_signal();
    h5::File file = h5::File::extend(path, page_bytes);
    const size_t count = std::min(entries_at_once, index.entries.size() - first);
    for (const Entry& entry : std::span(index.entries).subspan(first, count)) {
      const TaskLocation& location = index.locations[entry.task];
      if (entry.group == location.group) {
        TaskData(file, location).add(layout.capacities[entry.task]);
      } else {
        TaskData(file, location).link_into(entry.group);
      }
    }
    file.close();
  }
}

std::vector<bool> take_over(const h5::File& file, const ResultsLayout& layout,
                            const OpenResults& earlier) {
  const std::map<Digest, size_t> finished_earlier = finished_tasks(earlier.index);
  const RecordTable records(file);
  std::vector<bool> finished(layout.capacities.size());
  for (size_t task = 0; task < finished.size(); ++task) {
    const auto old = finished_earlier.find(layout.index.tasks[task].digest);
    if (old == finished_earlier.end()) continue;
    heed_stop_signal();
    const std::optional<Outputs> outputs = earlier.sound_outputs(old->second);
    if (!outputs) continue;
    Record record = earlier.records.read(old->second);
    TaskData(file, layout.index.locations[task]).write(*outputs, layout.capacities[task], record);
    record.digest = layout.index.tasks[task].digest;
    record.seal();
    records.write(task, record);
    finished[task] = true;
  }
  return finished;
}

}  // namespace

void ResultsLayout::add(StoredTask task, const std::string& group, const Capacity& capacity) {
  if (capacity.arrays.size() >= Record::most_parts) {
    refuse("{} would hold {} arrays, and the limit is {}. Split it into several.", group,
           capacity.arrays.size(), Record::most_parts - 1);
  }
  TaskLocation location{group};
  for (const auto& [name, shape] : capacity.arrays) location.arrays.push_back(name);
  index.tasks.push_back(std::move(task));
  index.locations.push_back(std::move(location));
  capacities.push_back(capacity);
}

double file_bytes(const ResultsLayout& layout) {
  // Every group, and every dataset's header, takes a page of its own.
  constexpr double index_pages = 50;
  constexpr double index_bytes_per_task = 700;
  constexpr double group_pages_per_entry = 1.3;
  double bytes = page_bytes * (index_pages + group_pages_per_entry * layout.index.entries.size());
  for (const Capacity& capacity : layout.capacities) {
    bytes += sizeof(Record) + index_bytes_per_task;
    bytes += page_bytes + whole_pages(capacity.scalars * scalar_bytes);
    for (const auto& [name, shape] : capacity.arrays) {
      bytes += page_bytes + whole_pages(shape.bytes());
    }
  }
  return bytes;
}

std::vector<bool> lay_out(const std::filesystem::path& path, const ResultsLayout& layout,
                          const OpenResults* earlier) {
  PendingFile pending = replacement_for(path);
  const FileDescriptor descriptor(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  const double bytes = file_bytes(layout);
  const auto free = static_cast<double>(std::filesystem::space(pending.path()).available);
  if (bytes > free) refuse_for_space(path, bytes, "the disk has " + format_bytes(free) + " free");

  std::vector<bool> finished(layout.capacities.size());
  try {
    add_datasets(pending.path(), layout);
    if (earlier != nullptr) {
      h5::File file = h5::File::extend(pending.path(), page_bytes);
      finished = take_over(file, layout, *earlier);
      file.close();
    }
  } catch (const h5::Error& error) {
    refuse_for_space(path, bytes, error.what());
  }
  const auto size = static_cast<off_t>(std::filesystem::file_size(pending.path()));
  const int error = posix_fallocate(descriptor.get(), 0, size);
  heed_stop_signal();  // On some file systems a signal makes the reserving fail.
  if (error != 0) refuse_for_space(path, bytes, std::strerror(error));
  if (earlier != nullptr) {
    std::filesystem::permissions(pending.path(), std::filesystem::status(path).permissions());
  }
  pending.publish();
  return finished;
}

void remove_unfinished_layout(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(replacement_for(path).path(), ignored);
}

void clear_records(const std::filesystem::path& path, std::span<const size_t> tasks) {
  const FileDescriptor descriptor(path, O_RDWR);
  h5::File file = h5::File::extend(path, page_bytes);
  {
    const RecordTable records(file);
    for (const size_t task : tasks) records.write(task, Record{});
  }
  file.close();
  descriptor.sync();
}

}  // namespace abstrata
