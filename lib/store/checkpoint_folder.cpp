#include "store/checkpoint_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <set>

#include "core/error.h"
#include "system/files.h"
#include "system/log.h"

namespace abstrata {
namespace {

/// What a checkpoint file starts with, in every version.
struct CheckpointHeader {
  std::array<char, 24> magic{"abstrata-checkpoint"};
  uint64_t version = checkpoint_format_version;
  Digest checksum;  ///< Of the task's digest followed by the rest of the file.
};

std::string checkpoint_name(Digest task) { return task.hex() + ".checkpoint"; }

std::optional<SavedState> read_checkpoint(const std::filesystem::path& path, Digest task) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  const std::string content = read_file(path);
  CheckpointHeader header;
  if (content.size() < sizeof header) return std::nullopt;
  std::memcpy(static_cast<void*>(&header), content.data(), sizeof header);
  if (header.magic != CheckpointHeader{}.magic) return std::nullopt;
  if (header.version > checkpoint_format_version) {
    refuse(
        "{} has format version {}, and this release reads up to {}. Upgrade abstrata, or delete "
        "the file to start its task over.",
        path.string(), header.version, checkpoint_format_version);
  }
  const auto body = std::as_bytes(std::span(content)).subspan(sizeof header);
  if (header.checksum != task.with(body)) return std::nullopt;
  SavedState state;
  Archive archive({body.begin(), body.end()});
  archive(state.seconds, state.parts);
  return state;
}

}  // namespace

CheckpointFolder::CheckpointFolder(const std::filesystem::path& results)
    : folders_{behind_links(results) += ".checkpoints"} {
  if (behind_links(results) != results) folders_.emplace_back(results.string() + ".checkpoints");
}

std::optional<SavedState> CheckpointFolder::load(Digest task) const {
  for (const std::filesystem::path& folder : folders_) {
    if (auto state = read_checkpoint(folder / checkpoint_name(task), task)) return state;
  }
  return std::nullopt;
}

void CheckpointFolder::save(Digest task, SavedState state) const {
  Archive archive;
  archive(state.seconds, state.parts);
  const CheckpointHeader header{.checksum = task.with(archive.bytes())};
  std::filesystem::create_directories(folders_[0]);
  PendingFile pending(folders_[0] / checkpoint_name(task));
  const FileDescriptor file(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  file.write(std::as_bytes(std::span(&header, 1)));
  file.write(archive.bytes());
  pending.publish();
}

void CheckpointFolder::remove(Digest task) const {
  std::error_code ignored;
  for (const auto& folder : folders_)
    std::filesystem::remove(folder / checkpoint_name(task), ignored);
}

void CheckpointFolder::clear(std::span<const StoredTask> tasks) const {
  std::set<std::string> own;
  for (const StoredTask& task : tasks) own.insert(checkpoint_name(task.digest));
  for (const std::filesystem::path& folder : folders_) {
    std::error_code ignored;
    bool holds_others = false;
    for (const auto& file : std::filesystem::directory_iterator(folder, ignored)) {
      const std::string name = file.path().filename();
      if (own.contains(name) || name.ends_with(".checkpoint.abstrata-partial")) {
        std::filesystem::remove(file, ignored);
      } else {
        holds_others |= name.ends_with(".checkpoint");
      }
    }
    rmdir(folder.c_str());  // Unlike `remove`, this spares a link to a folder.
    if (!holds_others) continue;
    log_line(
        "{} still holds unfinished work of other settings, which a run with those "
        "resumes. Delete it if you have no use for that.",
        folder.string());
  }
}

}  // namespace abstrata
