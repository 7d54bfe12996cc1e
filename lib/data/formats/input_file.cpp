#include "data/formats/input_file.h"

#include <fcntl.h>

#include <algorithm>

#include "core/error.h"
#include "data/formats/idx.h"
#include "data/formats/npy.h"

namespace abstrata {
namespace {

constexpr size_t largest_user_block = 4096;
constexpr std::string_view hdf5_magic = "\x89HDF\r\n\x1A\n";

InputFile::Kind kind_of_content(std::string_view start) {
  using Kind = InputFile::Kind;
  if (start.starts_with("PK\x03\x04")) return Kind::npz;
  if (start.starts_with("MATLAB 5.0 MAT-file")) return Kind::matlab_5;
  // HDF5's signature is at 0 or, after a block of the user's, at 512 times a power of two.
  for (size_t offset = 0; offset < start.size(); offset = std::max<size_t>(512, 2 * offset)) {
    if (!start.substr(offset).starts_with(hdf5_magic)) continue;
    return start.starts_with("MATLAB") ? Kind::matlab_7_3 : Kind::hdf5;
  }
  if (start.starts_with(npy_magic)) return Kind::npy;
  if (is_idx(start)) return Kind::idx;
  // After a byte-order mark, if there is one.
  return start.find("%%MatrixMarket") <= 3 ? Kind::matrix_market : Kind::text;
}

}  // namespace

SourceName split_source(const std::filesystem::path& source) {
  const std::string text = source.string();
  std::error_code ignored;
  if (std::filesystem::exists(source, ignored)) return {source};
  for (size_t colon = text.find(':'); colon != text.npos; colon = text.find(':', colon + 1)) {
    const std::string file = text.substr(0, colon);
    if (file != standard_input && !std::filesystem::is_regular_file(file, ignored)) continue;
    return {file, text.substr(std::min(text.find_first_not_of('/', colon + 1), text.size()))};
  }
  return {source};
}

InputFile::InputFile(const std::filesystem::path& source)
    : source_(split_source(source)),
      bytes_(ByteSource::open(source_.file)),
      name_(bytes_.name()),
      kind_(kind_of_content(bytes_.peek(largest_user_block + hdf5_magic.size()))) {
  if (source_.file == standard_input && bytes_.peek(1).empty()) {
    refuse("standard input is empty. It can be read only once, and by only one rank.");
  }
}

std::filesystem::path InputFile::seekable_path() {
  if (source_.file != standard_input && std::filesystem::is_regular_file(source_.file)) {
    return source_.file;
  }
  source_.file = copy_.emplace().path() / "input";
  const FileDescriptor copy(source_.file, O_WRONLY | O_CREAT);
  std::string piece(1 << 20, '\0');
  while (const size_t size = bytes_.read(piece)) {
    copy.write(std::as_bytes(std::span(piece).first(size)));
  }
  return source_.file;
}

}  // namespace abstrata
