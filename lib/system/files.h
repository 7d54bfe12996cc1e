#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace abstrata {

/// An open POSIX file.
class FileDescriptor {
 public:
  /// Throws an `InputError` that names the file and the cause.
  FileDescriptor(const std::filesystem::path& path, int flags);
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  int get() const { return descriptor_; }
  /// A short, plain path that opens the same file again, even if it has lost its name.
  std::filesystem::path alias() const;
  void write(std::span<const std::byte> bytes) const;
  /// Returns once all that was written to the file, through any descriptor, is on the disk.
  void sync() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// A file that takes its place whole or not at all: write to `path()`, then `publish()`.
/// Through a symbolic link, it is the link's target that is replaced.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return partial_; }
  void publish();
  /// Without waiting for the disk, for a file that can be made again after a power cut.
  void publish_unsynced();

 private:
  std::filesystem::path target_;
  std::filesystem::path partial_;
};

/// A new folder in the system's temporary one, removed with its contents on destruction.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Where a symbolic link leads, whether or not a file is there. Any other path stays as it is.
std::filesystem::path behind_links(std::filesystem::path path);

/// Whether the file exists and this user may not write it or, which stops root too, no one may.
bool is_write_protected(const std::filesystem::path& path);

/// `prefix` followed by the first number that makes it the name of nothing.
std::filesystem::path unused_name(const std::string& prefix);

/// Copies a file, whole or not at all.
void copy_whole(const std::filesystem::path& from, const std::filesystem::path& to);

std::string read_file(const std::filesystem::path& path);

/// Replaces the file, whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace abstrata
