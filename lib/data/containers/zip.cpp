#include "data/containers/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>

#include "core/error.h"

namespace abstrata {
namespace {

/// libarchive gives names in the thread's locale, and drops those that it cannot spell.
int next_header_in_utf8(archive* zip, archive_entry*& entry, std::string& name) {
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t earlier = uselocale(utf8);
  const int status = archive_read_next_header(zip, &entry);
  const bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
  const char* const text = found ? archive_entry_pathname(entry) : nullptr;
  name = text == nullptr ? "" : text;
  uselocale(earlier);
  return status;
}

}  // namespace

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
    std::string name;
    const int status = next_header_in_utf8(zip.get(), entry, name);
    if (status == ARCHIVE_EOF) return;
    check(status >= ARCHIVE_WARN);
    if (name.empty()) {
      refuse("{} has a member whose name cannot be read. Give it one in ASCII.", path.string());
    }
    visit(name, [&](std::span<char> buffer) {
      const la_ssize_t size = archive_read_data(zip.get(), buffer.data(), buffer.size());
      check(size >= 0);
      return static_cast<size_t>(size);
    });
  }
}

}  // namespace abstrata
