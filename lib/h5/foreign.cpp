#include "h5/foreign.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <ctime>
#include <deque>
#include <functional>
#include <future>
#include <set>

#include "h5/calls.h"

namespace abstrata::h5 {
namespace {

std::filesystem::path holding_file(hid_t object) {
  std::array<char, PATH_MAX> name{};
  check(H5Fget_name(object, name.data(), name.size()), "name", "a file");
  return name.data();
}

/// The same for an object under all its names.
std::string object_identity(hid_t object) {
  H5O_info_t info{};
#if H5_VERSION_GE(1, 12, 0)
  check(H5Oget_info3(object, &info, H5O_INFO_BASIC), "identify", "an object");
  const auto& place = info.token;
#else
  check(H5Oget_info2(object, &info, H5O_INFO_BASIC), "identify", "an object");
  const auto& place = info.addr;
#endif
  return std::string(reinterpret_cast<const char*>(&place), sizeof place) +
         std::filesystem::weakly_canonical(holding_file(object)).string();
}

/// Adds the paths of a group's members. Hard links go first, so that they give an object its name.
void queue_links(hid_t group, const std::string& path, std::deque<std::string>& waiting) {
  using Links = std::vector<std::pair<std::string, H5L_type_t>>;
  Links links;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t* link, void* found) {
    static_cast<Links*>(found)->emplace_back(name, link->type);
    return herr_t{0};
  };
  check(H5Literate(group, H5_INDEX_NAME, H5_ITER_DEC, nullptr, collect, &links), "list", path);
  for (const auto& [name, type] : links) {
    waiting.insert(type == H5L_TYPE_HARD ? waiting.begin() : waiting.end(),
                   fmt::format("{}/{}", path, name));
  }
}

double cpu_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Aborts this thread if `work` takes more CPU time than it could need. HDF5 loops for ever over a
/// damaged heap of strings, and under a `RefusalOnCrash` an abort is a refusal.
void abort_if_endless(double seconds, const std::function<void()>& work) {
  const pthread_t thread = pthread_self();
  clockid_t clock = 0;
  pthread_getcpuclockid(thread, &clock);
  const double end = cpu_seconds(clock) + seconds;
  std::future<void> watch;
  std::promise<void> running;  // Its end, however `work` ends, releases the watch.
  watch = std::async(std::launch::async, [=, over = running.get_future()] {
    while (over.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
      if (cpu_seconds(clock) > end) pthread_kill(thread, SIGABRT);
    }
  });
  work();
}

}  // namespace

std::vector<Object> reachable_objects(const File& file) {
  const auto lock = enter();
  std::vector<Object> objects;
  std::set seen{object_identity(file.id())};
  std::deque<std::string> waiting;
  queue_links(file.id(), "", waiting);
  while (!waiting.empty()) {
    const std::string path = std::move(waiting.front());
    waiting.pop_front();
    try {
      const Handle object(check(H5Oopen(file.id(), path.c_str(), H5P_DEFAULT), "open", path));
      const H5I_type_t type = H5Iget_type(object.id());
      if (type == H5I_DATATYPE || !seen.insert(object_identity(object.id())).second) continue;
      if (type == H5I_GROUP) queue_links(object.id(), path, waiting);
      objects.push_back({path.substr(1), type == H5I_GROUP});
    } catch (const Error& error) {
      objects.push_back({path.substr(1), false, error.what()});
    }
  }
  std::ranges::sort(objects, {}, &Object::name);
  return objects;
}

std::optional<size_t> count_attribute(const File& file, const std::string& path,
                                      const std::string& name) {
  const auto lock = enter();
  const Handle attribute(
      H5Aopen_by_name(file.id(), path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  uint64_t count = 0;
  if (attribute.id() < 0 ||
      H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute.id())).id()) != 1 ||
      H5Aread(attribute.id(), H5T_NATIVE_UINT64, &count) < 0) {
    return {};
  }
  return count;
}

std::vector<std::string> read_texts(const Dataset& dataset) {
  const auto lock = enter();
  const Handle type(check(H5Dget_type(dataset.id()), "read", dataset.name()));
  const Handle space(check(H5Dget_space(dataset.id()), "measure", dataset.name()));
  const auto count = static_cast<size_t>(H5Sget_simple_extent_npoints(space.id()));
  const size_t width = H5Tget_size(type.id());
  constexpr size_t most_bytes = 1 << 26;  // A damaged shape could claim any number.
  if (dataset.kind() != Dataset::Kind::text || count > most_bytes / std::max<size_t>(width, 8)) {
    throw Error(dataset.name() + " is not a list of words");
  }
  std::vector<char> bytes(count * width + 1);
  abort_if_endless(1 + 1e-4 * static_cast<double>(count), [&] {
    check(H5Dread(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()), "read",
          dataset.name());
  });
  const bool are_pointers = H5Tis_variable_str(type.id()) > 0;
  std::vector<std::string> texts(count);
  for (size_t i = 0; i < count; ++i) {
    char* text = &bytes[i * width];
    if (are_pointers) std::memcpy(&text, &bytes[i * width], sizeof text);
    if (text != nullptr) texts[i].assign(text, strnlen(text, are_pointers ? INT_MAX : width));
    if (are_pointers) H5free_memory(text);
  }
  return texts;
}

std::string missing_filter(const Dataset& dataset) {
  const auto lock = enter();
  const Handle creation(H5Dget_create_plist(dataset.id()));
  for (int i = 0; i < H5Pget_nfilters(creation.id()); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter = H5Pget_filter2(creation.id(), i, nullptr, nullptr, nullptr,
                                               name.size() - 1, name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    constexpr H5Z_filter_t lzf = 32000;
    return filter == lzf ? "LZF" : fmt::format("the filter {} '{}'", filter, name.data());
  }
  return "";
}

size_t rows_of_a_chunk(const Dataset& dataset) {
  const auto lock = enter();
  hsize_t rows = 1;
  H5Pget_chunk(Handle(H5Dget_create_plist(dataset.id())).id(), 1, &rows);
  return std::max<size_t>(rows, 1);
}

std::filesystem::path file_of(const Dataset& dataset) {
  const auto lock = enter();
  return holding_file(dataset.id());
}

}  // namespace abstrata::h5
