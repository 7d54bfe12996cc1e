#include "report/output_folder.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "core/error.h"
#include "core/text.h"
#include "system/files.h"

namespace abstrata {
namespace {

void make_output_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    refuse("cannot make the folder '{}': {}. Name another.", folder.string(), error.message());
  }
}

}  // namespace

void claim_output_files(const std::filesystem::path& folder,
                        const std::vector<std::string>& names) {
  make_output_folder(folder);
  const std::filesystem::path list = folder / ".abstrata-files";
  std::set<std::string> ours;
  std::istringstream lines(std::filesystem::exists(list) ? read_file(list) : "");
  for (std::string line; std::getline(lines, line);) ours.insert(line);
  for (const std::string& name : names) {
    const bool taken = std::filesystem::exists(std::filesystem::symlink_status(folder / name));
    if (!ours.insert(name).second || !taken) continue;
    refuse("{} exists, and abstrata-summary did not write it. Move it, or name another folder.",
           (folder / name).string());
  }
  write_file(list, join(std::vector(ours.begin(), ours.end()), "\n") + '\n');
  for (const std::string& name : names) make_output_folder((folder / name).parent_path());
}

void write_output(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write) {
  PendingFile pending(path);
  std::ofstream out(pending.path(), std::ios::binary);
  if (out) write(out);
  out.close();
  if (!out) fail("cannot write {}: {}", path.string(), std::strerror(errno));
  pending.publish_unsynced();
}

}  // namespace abstrata
