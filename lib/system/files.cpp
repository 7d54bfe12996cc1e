#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/error.h"

namespace abstrata {

FileDescriptor::FileDescriptor(const std::filesystem::path& path, int flags)
    : path_(path), descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    refuse("cannot open {}: {}. Check the path and its permissions.", path.string(),
           std::strerror(errno));
  }
}

FileDescriptor::~FileDescriptor() { close(descriptor_); }

std::filesystem::path FileDescriptor::alias() const {
  return fmt::format("/proc/self/fd/{}", descriptor_);
}

void FileDescriptor::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail("cannot write {}: {}", path_.string(), std::strerror(errno));
    bytes = bytes.subspan(static_cast<size_t>(written));
  }
}

void FileDescriptor::sync() const {
  if (fdatasync(descriptor_) != 0)
    fail("cannot write {}: {}", path_.string(), std::strerror(errno));
}

// Users do name files "x.partial".
PendingFile::PendingFile(const std::filesystem::path& target)
    : target_(behind_links(target)), partial_(target_.string() + ".abstrata-partial") {}

PendingFile::~PendingFile() {
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

void PendingFile::publish() {
  FileDescriptor(partial_, O_RDONLY).sync();
  publish_unsynced();
  // Makes the new name last through a power cut. Some file systems cannot sync a folder.
  fsync(FileDescriptor(std::filesystem::absolute(target_).parent_path(), O_RDONLY).get());
}

void PendingFile::publish_unsynced() { std::filesystem::rename(partial_, target_); }

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "abstrata-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    refuse("cannot make {}: {}. Set TMPDIR to a writable folder.", name, std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path behind_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code unreachable;
  for (int links = 0; std::filesystem::is_symlink(path, unreachable); ++links) {
    if (links == most_links) refuse("{} is a link that leads back to itself.", path.string());
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

bool is_write_protected(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return false;
  return (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0;
}

std::filesystem::path unused_name(const std::string& prefix) {
  for (size_t number = 1;; ++number) {
    std::filesystem::path name = prefix + std::to_string(number);
    if (!std::filesystem::exists(std::filesystem::symlink_status(name))) return name;
  }
}

void copy_whole(const std::filesystem::path& from, const std::filesystem::path& to) {
  PendingFile copy(to);
  std::filesystem::copy_file(from, copy.path(), std::filesystem::copy_options::overwrite_existing);
  copy.publish();
}

std::string read_file(const std::filesystem::path& path) {
  const FileDescriptor file(path, O_RDONLY);
  std::string content;
  std::array<char, 1 << 16> buffer{};
  for (;;) {
    const ssize_t size = read(file.get(), buffer.data(), buffer.size());
    if (size < 0) refuse("cannot read {}: {}.", path.string(), std::strerror(errno));
    if (size == 0) return content;
    content.append(buffer.data(), static_cast<size_t>(size));
  }
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  PendingFile file(path);
  FileDescriptor(file.path(), O_WRONLY | O_CREAT | O_TRUNC)
      .write(std::as_bytes(std::span(content)));
  file.publish();
}

}  // namespace abstrata
