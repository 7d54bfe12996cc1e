#include "data/fetch/fetch.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "data/containers/zip.h"
#include "data/fetch/download.h"
#include "system/files.h"

namespace abstrata {
namespace {

/// A file that has lost its name, so that nothing is left of it however the program ends.
class NamelessFile {
 public:
  explicit NamelessFile(const std::filesystem::path& folder)
      : name_(folder / fmt::format("download-{}", getpid())),
        file_(name_, O_RDWR | O_CREAT | O_EXCL) {
    std::filesystem::remove(name_);
  }

  void write(std::span<const char> bytes) const { file_.write(std::as_bytes(bytes)); }
  /// Opens it again, from its start.
  std::filesystem::path path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

 private:
  std::filesystem::path name_;
  FileDescriptor file_;
};

void download_checked(const std::string& address, const std::string& expected_md5,
                      const NamelessFile& file, std::ostream& progress) {
  constexpr std::string_view remedy = "Try again, or use another address with --mirror.";
  constexpr double seconds_between_reports = 2;
  progress << "Downloading " << address << std::endl;
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> md5(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(md5.get(), EVP_md5()) != 1) fail("OpenSSL offers no MD5 to check {}", address);
  size_t size = 0;
  bool is_page = false;
  Stopwatch since_report;
  const std::string problem = download(address, [&](std::span<const char> piece, size_t total) {
    if (size == 0) {
      const std::string_view start(piece.data(), piece.size());
      is_page = start.find('<') < 16 && start.find_first_not_of(" \t\r\n") == start.find('<');
    }
    file.write(piece);
    EVP_DigestUpdate(md5.get(), piece.data(), piece.size());
    size += piece.size();
    if (since_report.seconds() < seconds_between_reports) return;
    progress << "  " << format_bytes(size) << (total > 0 ? " of " + format_bytes(total) : "")
             << std::endl;
    since_report = {};
  });
  if (!problem.empty()) fail("cannot download {}: {}. {}", address, problem, remedy);
  if (is_page) {
    fail("{} gave an HTML page in place of the file, as a login or error page does. {}", address,
         remedy);
  }
  std::array<uint8_t, 16> digest{};
  EVP_DigestFinal(md5.get(), digest.data(), nullptr);
  if (const std::string found = fmt::format("{:02x}", fmt::join(digest, ""));
      found != expected_md5) {
    fail("{} gave {} with the MD5 checksum {}, and the official file has {}. {}", address,
         format_bytes(size), found, expected_md5, remedy);
  }
  progress << "  " << format_bytes(size) << ", checksum right" << std::endl;
}

void unzip_files(const std::filesystem::path& archive, std::vector<KnownSet::File> wanted,
                 const std::filesystem::path& folder) {
  for_each_zip_member(archive, [&](const std::filesystem::path& member, ByteSource::Pull pull) {
    const auto is_member = [&](const auto& file) { return member.filename() == file.name + ".gz"; };
    if (std::erase_if(wanted, is_member) == 0) return;
    write_file(folder / member.filename(), ByteSource(member.string(), std::move(pull)).rest());
  });
  if (!wanted.empty()) fail("the downloaded archive lacks {}.gz", wanted[0].name);
}

}  // namespace

void fetch_set(const KnownSet& set, const std::filesystem::path& data_directory,
               const std::string& mirror, std::ostream& progress) {
  const std::filesystem::path folder = data_directory / set.name;
  std::vector<KnownSet::File> missing;
  for (const KnownSet::File& file : set.files) {
    if (!find_known_file(folder, file)) missing.push_back(file);
  }
  if (missing.empty()) {
    progress << set.name << " is already in " << folder.string() << std::endl;
    return;
  }
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    refuse("cannot make {}: {}. Choose another --data-dir.", folder.string(), error.message());
  const std::string address =
      mirror.empty() ? set.address : mirror + (mirror.ends_with('/') ? "" : "/") + set.name + "/";
  if (set.archive) {
    const NamelessFile archive(folder);
    download_checked(address + set.archive->name, set.archive->md5, archive, progress);
    unzip_files(archive.path(), missing, folder);
  } else {
    for (const KnownSet::File& file : missing) {
      const NamelessFile pending(folder);
      download_checked(address + file.name + ".gz", file.md5, pending, progress);
      write_file(folder / (file.name + ".gz"), read_file(pending.path()));
    }
  }
  progress << set.name << " is in " << folder.string() << std::endl;
}

}  // namespace abstrata
