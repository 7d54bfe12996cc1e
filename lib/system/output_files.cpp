#include "system/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/error.h"
#include "system/files.h"

namespace abstrata {
namespace {

constexpr const char* output_list_name = ".abstrata-files";

/// Differs once the file has been edited or replaced. Empty if there is no file.
std::string size_and_time(const std::filesystem::path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {}.{:09}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/// Lines of name, tab, `size_and_time`; a name's last line counts. Release 0.2.0 wrote names alone.
std::map<std::string, std::string> read_output_list(const std::filesystem::path& list) {
  if (!std::filesystem::exists(list)) return {};
  std::map<std::string, std::string> listed;
  std::istringstream lines(read_file(list));
  for (std::string line; std::getline(lines, line);) {
    const size_t tab = line.rfind('\t');
    listed[line.substr(0, tab)] = tab == std::string::npos ? "" : line.substr(tab + 1);
  }
  return listed;
}

}  // namespace

OutputFiles::OutputFiles(std::filesystem::path folder, std::span<const std::string> names,
                         std::span<const std::string> inputs)
    : folder_(std::move(folder)) {
  const auto listed = read_output_list(folder_ / output_list_name);
  for (const std::string& name : names) {
    const std::filesystem::path path = folder_ / name;
    const std::string found = size_and_time(path);
    if (found.empty()) continue;
    const auto refuse_as = [&](std::string_view reason) {
      refuse("{} exists, and {}. Nothing was written. Move it, or write under another name.",
             path.string(), reason);
    };
    const auto is_this_file = [&](const std::string& input) {
      std::error_code absent;
      return std::filesystem::equivalent(input, path, absent);
    };
    const auto line = listed.find(name);
    if (line == listed.end()) refuse_as("abstrata did not write it");
    if (!line->second.empty() && line->second != found) {
      refuse_as("has changed since abstrata wrote it");
    }
    if (std::ranges::any_of(inputs, is_this_file)) refuse_as("is an input");
    if (is_write_protected(path)) refuse_as("is write-protected");
  }
}

void OutputFiles::write(const std::string& name,
                        const std::function<void(const std::filesystem::path&)>& write_to) const {
  const std::filesystem::path path = folder_ / name;
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) {
    refuse("cannot make the folder '{}': {}. Name another.", path.parent_path().string(),
           error.message());
  }
  // Only ever added to, so that several commands can write into one folder at once.
  const FileDescriptor list(folder_ / output_list_name, O_WRONLY | O_CREAT | O_APPEND);
  write_to(path);
  const std::string line = fmt::format("{}\t{}\n", name, size_and_time(path));
  list.write(std::as_bytes(std::span(line)));
}

}  // namespace abstrata
