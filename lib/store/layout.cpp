#include "store/layout.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "store/additions.h"
#include "system/files.h"
#include "system/log.h"
#include "system/stop.h"

namespace abstrata {
namespace {

double whole_pages(size_t bytes) {
  return std::ceil(static_cast<double>(bytes) / page_bytes) * page_bytes;
}

/// `error` is an `errno`, or 0.
[[noreturn]] void refuse_layout(const std::filesystem::path& path, double bytes,
                                const std::string& cause, int error) {
  std::string_view remedy = "Check the file system, or use -o to write to another.";
  if (error == ENOSPC || error == EDQUOT) remedy = "Free some space or use -o.";
  if (error == EFBIG)
    remedy = "Raise the limit on file size (ulimit -f), or split the study by seeds.";
  refuse("cannot make {} ({}): {}. Nothing was changed. {}", path.string(), format_bytes(bytes),
         cause, remedy);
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
                            const Inheritance& earlier) {
  const RecordTable records(file);
  std::vector<bool> finished(layout.capacities.size());
  for (size_t task = 0; task < finished.size(); ++task) {
    const std::optional<size_t> old = earlier.tasks[task];
    if (!old) continue;
    heed_stop_signal();
    const std::optional<Outputs> outputs = earlier.from.sound_outputs(*old);
    if (!outputs) continue;
    Record record = earlier.from.records.read(*old);
    record.digest = layout.index.tasks[task].digest;
    TaskData(file, layout.index.locations[task]).write(*outputs, layout.capacities[task], record);
    record.seal();
    records.write(task, record);
    finished[task] = true;
  }
  return finished;
}

void copy_access_rights(const std::filesystem::path& from, const FileDescriptor& to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  // Rights meant for the old file's group must not pass to another.
  if (fchown(to.get(), static_cast<uid_t>(-1), old.st_gid) != 0) old.st_mode &= ~S_IRWXG;
  fchmod(to.get(), old.st_mode);
}

/// Gives the file at `path` a second name, so that it outlasts its replacement.
void keep_old_file(const std::filesystem::path& path) {
  const std::filesystem::path kept = unused_name(path.string() + ".old-");
  std::error_code no_links;
  std::filesystem::create_hard_link(path, kept, no_links);
  if (no_links) copy_whole(path, kept);
  log_line("The file as it was is now {}. Rename it to go back, or delete it.", kept.string());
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
                          const Inheritance* earlier) {
  PendingFile pending(path);
  // Where the file system cannot reserve space, the C library does, and reads the file to do so.
  const FileDescriptor descriptor(pending.path(), O_RDWR | O_CREAT | O_TRUNC);
  const double bytes = file_bytes(layout);
  const auto free = static_cast<double>(std::filesystem::space(pending.path()).available);
  if (bytes > free) {
    refuse_layout(path, bytes, "the disk has " + format_bytes(free) + " free", ENOSPC);
  }

  std::vector<bool> finished(layout.capacities.size());
  std::vector<std::string> left_behind;
  try {
    add_datasets(pending.path(), layout);
    if (earlier != nullptr) {
      h5::File file = h5::File::extend(pending.path(), page_bytes);
      finished = take_over(file, layout, *earlier);
      left_behind = carry_additions(earlier->from, file);
      file.close();
    }
  } catch (const h5::Error& error) {
    refuse_layout(path, bytes, error.what(), error.system_error());
  }
  const auto size = static_cast<off_t>(std::filesystem::file_size(pending.path()));
  const int error = posix_fallocate(descriptor.get(), 0, size);
  heed_stop_signal();  // On some file systems a signal makes the reserving fail.
  if (error != 0 && error != EOPNOTSUPP && error != ENOSYS) {
    refuse_layout(path, bytes, std::strerror(error), error);
  }
  if (earlier != nullptr) copy_access_rights(path, descriptor);
  if (!left_behind.empty()) {
    log_line("warning: not all that may have been added to {} at {} could be copied.",
             path.string(), left_behind.front());
  }
  if (earlier != nullptr && (earlier->keeps_old_file || !left_behind.empty())) {
    keep_old_file(behind_links(path));
  }
  pending.publish();
  return finished;
}

void remove_unfinished_layout(const std::filesystem::path& path) {
  const PendingFile abandoned(path);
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
