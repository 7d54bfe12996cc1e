#include "data/formats/byte_source.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

constexpr size_t pull_bytes = 1 << 20;

size_t pull_from_file(gzFile file, const std::string& name, std::span<char> buffer) {
  const int size = gzread(file, buffer.data(), std::min(buffer.size(), pull_bytes));
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) refuse("cannot read {}: {}.", name, std::strerror(errno));
  if (status != Z_OK) {
    refuse("{} is {}: it cannot be unzipped to its end. Copy or download it again.", name,
           status == Z_BUF_ERROR ? "cut off" : "damaged");
  }
  return static_cast<size_t>(size);
}

}  // namespace

// Through zlib, because libarchive does not check a gzip stream's CRC.
ByteSource ByteSource::open(const std::filesystem::path& path, std::string name) {
  const bool piped = path == standard_input;
  if (name.empty()) name = piped ? "standard input" : path.string();
  if (std::filesystem::is_directory(path)) refuse("{} is a folder. Name a file in it.", name);
  gzFile opened = piped ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (opened == nullptr) {
    refuse("cannot open {}: {}. Check the path and its permissions.", name, std::strerror(errno));
  }
  const std::shared_ptr<gzFile_s> file(opened, gzclose);
  gzbuffer(opened, 1 << 15);  // Reads of over twice this size skip the buffer.
  return {name,
          [file, name](std::span<char> buffer) { return pull_from_file(file.get(), name, buffer); },
          std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0};
}

std::string_view ByteSource::peek(size_t size) {
  if (peeked_.size() < size) {
    std::string bytes(size, '\0');
    bytes.resize(read(bytes));
    peeked_ = std::move(bytes);
  }
  return std::string_view(peeked_).substr(0, size);
}

size_t ByteSource::read(std::span<char> buffer) {
  size_t filled = peeked_.copy(buffer.data(), buffer.size());
  peeked_.erase(0, filled);
  while (filled < buffer.size()) {
    const size_t size = pull_(buffer.subspan(filled));
    if (size == 0) break;
    filled += size;
  }
  return filled;
}

std::string ByteSource::header(size_t size) {
  std::string bytes(size, '\0');
  if (read(bytes) < size) {
    refuse("{} is cut off inside its header. Copy or download it again.", name_);
  }
  return bytes;
}

std::string ByteSource::rest() {
  std::string bytes;
  for (size_t filled = 0;;) {
    if (bytes.capacity() < filled + pull_bytes) {
      const size_t capacity = std::max(size_hint_, 2 * filled) + pull_bytes;
      require_memory(2.0 * static_cast<double>(capacity), "reading " + name_,
                     "Save the data as .npy, or use a part of it.");
      bytes.reserve(capacity);
    }
    const size_t wanted = std::min(pull_bytes, filled + 4096);
    bytes.resize(filled + wanted);
    const size_t size = read(std::span(bytes).subspan(filled));
    filled += size;
    if (size < wanted) {
      bytes.resize(filled);
      return bytes;
    }
  }
}

}  // namespace abstrata
