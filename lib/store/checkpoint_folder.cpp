#include "store/checkpoint_folder.h"

#include <fcntl.h>

#include <array>
#include <cstring>

#include "core/error.h"
#include "system/files.h"

namespace abstrata {
namespace {

/// What a checkpoint file starts with, in every version.
struct CheckpointHeader {
  std::array<char, 24> magic{"abstrata-checkpoint"};
  uint64_t version = checkpoint_format_version;
  Digest checksum;  ///< Of the task's digest followed by the rest of the file.
};

}  // namespace

CheckpointFolder::CheckpointFolder(const std::filesystem::path& results)
    : folder_(results.string() + ".checkpoints") {}

std::filesystem::path CheckpointFolder::file_of(Digest task) const {
  return folder_ / (task.hex() + ".checkpoint");
}

std::optional<SavedState> CheckpointFolder::load(Digest task) const {
  const std::filesystem::path path = file_of(task);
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

void CheckpointFolder::save(Digest task, SavedState state) const {
  Archive archive;
  archive(state.seconds, state.parts);
  const CheckpointHeader header{.checksum = task.with(archive.bytes())};
  std::filesystem::create_directories(folder_);
  PendingFile pending(file_of(task));
  const FileDescriptor file(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  file.write(std::as_bytes(std::span(&header, 1)));
  file.write(archive.bytes());
  pending.publish();
}

void CheckpointFolder::remove(Digest task) const {
  std::error_code ignored;
  std::filesystem::remove(file_of(task), ignored);
}

void CheckpointFolder::clear() const {
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string name = file.path().filename();
    if (name.ends_with(".checkpoint") || name.ends_with(".checkpoint.partial")) {
      std::filesystem::remove(file, ignored);
    }
  }
  std::filesystem::remove(folder_, ignored);
}

}  // namespace abstrata
