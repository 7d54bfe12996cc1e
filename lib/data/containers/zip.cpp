#include "data/containers/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "core/error.h"

namespace abstrata {

void for_each_zip_member(const std::filesystem::path& path,
                         const std::function<void(const std::string&, ByteSource::Pull)>& visit) {
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    refuse("{} is a cut-off or damaged zip archive. Copy or download it again.", path.string());
  };
  archive_read_support_format_zip_seekable(zip.get());
  check(archive_read_open_filename(zip.get(), path.c_str(), 1 << 17) == ARCHIVE_OK);
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return;
    check(status >= ARCHIVE_WARN);
    // A name that the locale cannot spell comes as none.
    const char* const name = archive_entry_pathname(entry);
    visit(name == nullptr ? "" : name, [&](std::span<char> buffer) {
      const la_ssize_t size = archive_read_data(zip.get(), buffer.data(), buffer.size());
      check(size >= 0);
      return static_cast<size_t>(size);
    });
  }
}

}  // namespace abstrata
