#include "data/formats/npy.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.h"
#include "data/formats/packed_values.h"
#include "system/files.h"

namespace abstrata {
namespace {

[[noreturn]] void refuse_npy_header(const std::string& name) {
  refuse("{} has a damaged .npy header. Save it again with numpy.save.", name);
}

/// The header proper: a Python dictionary, here without its spaces and with one kind of quote.
std::string npy_dictionary(ByteSource& source) {
  const std::string start = source.header(npy_magic.size() + 2);
  const char version = start[npy_magic.size()];
  if (!start.starts_with(npy_magic) || version < 1 || version > 3) refuse_npy_header(source.name());
  const std::string length = source.header(version == 1 ? 2 : 4);
  size_t size = 0;
  for (size_t i = length.size(); i-- > 0;) size = size << 8 | static_cast<uint8_t>(length[i]);
  if (size > 1 << 20) refuse_npy_header(source.name());
  std::string dictionary = source.header(size);
  std::erase(dictionary, ' ');
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

/// The dictionary from the value of `key` on.
std::string_view npy_value(std::string_view dictionary, const std::string& key,
                           const std::string& name) {
  const size_t place = dictionary.find("'" + key + "':");
  if (place == std::string_view::npos) refuse_npy_header(name);
  return dictionary.substr(place + key.size() + 3);
}

StoredType npy_type(std::string_view value, const std::string& name) {
  if (value.starts_with('[')) {
    refuse(
        "{} holds a structured array, with named fields. Save a plain one: "
        "numpy.lib.recfunctions.structured_to_unstructured makes it.",
        name);
  }
  if (value.size() < 4 || value[0] != '\'') refuse_npy_header(name);
  StoredType type{value[2] == 'b' ? 'u' : value[2], 0};
  if (value[1] == '<') type.order = std::endian::little;
  if (value[1] == '>') type.order = std::endian::big;
  if (type.kind == 'c') {
    refuse("{} holds complex numbers. Save their real parts or their magnitudes.", name);
  }
  if (type.kind != 'u' && type.kind != 'i' && type.kind != 'f') {
    refuse("{} holds {}, not numbers. Save a rectangular array of booleans, integers or floats.",
           name, type.kind == 'O' ? "pickled Python objects" : "text, dates or raw bytes");
  }
  if (std::from_chars(value.data() + 3, value.data() + value.size(), type.bytes).ec !=
      std::errc()) {
    refuse_npy_header(name);
  }
  return type;
}

std::vector<size_t> npy_extents(std::string_view value, const std::string& name) {
  if (!value.starts_with('(')) refuse_npy_header(name);
  std::vector<size_t> extents;
  for (value.remove_prefix(1); !value.starts_with(')');) {
    const auto [end, error] =
        std::from_chars(value.data(), value.data() + value.size(), extents.emplace_back());
    if (error != std::errc()) refuse_npy_header(name);
    value.remove_prefix(end - value.data());
    if (value.starts_with('L')) value.remove_prefix(1);  // Python 2's long integers.
    if (value.starts_with(',')) value.remove_prefix(1);
  }
  if (extents.empty()) extents.push_back(1);
  return extents;
}

/// What goes before the row-major values in a file of that shape.
std::string npy_header(const ArrayShape& shape) {
  constexpr std::array types{"u1", "i8", "f4", "f8"};
  const bool text = shape.element == Element::text;
  const std::string type =
      text ? fmt::format("S{}", shape.row_bytes()) : types.at(static_cast<size_t>(shape.element));
  std::string extents;
  for (size_t axis = 0; axis < (text ? 1 : shape.extents.size()); ++axis) {
    extents += fmt::format("{},", shape.extents[axis]);
  }
  std::string dictionary =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({})}}",
                  std::endian::native == std::endian::little ? '<' : '>', type, extents);
  // The values start at a multiple of 64 bytes, after 10 bytes of magic, version and length.
  dictionary.append(63 - (10 + dictionary.size()) % 64, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(dictionary.size() & 255),
                                       static_cast<char>(dictionary.size() >> 8)};
  return std::string(npy_magic) + version_and_length + dictionary;
}

}  // namespace

RawArray read_npy(ByteSource& source, const RowBlocks& blocks) {
  const std::string& name = source.name();
  const std::string dictionary = npy_dictionary(source);
  const StoredType type = npy_type(npy_value(dictionary, "descr", name), name);
  const std::string_view order = npy_value(dictionary, "fortran_order", name);
  const bool column_major = order.starts_with("True");
  if (!column_major && !order.starts_with("False")) refuse_npy_header(name);
  RawArray array{.origin = name,
                 .format = Format::numpy,
                 .extents = npy_extents(npy_value(dictionary, "shape", name), name)};
  read_packed_values(source, type, array, column_major ? RowBlocks{} : blocks);
  if (column_major) {
    std::ranges::reverse(array.extents);
    reverse_axes(array);
  }
  return array;
}

std::vector<size_t> read_npy_extents(ByteSource& source) {
  return npy_extents(npy_value(npy_dictionary(source), "shape", source.name()), source.name());
}

void write_npy(const std::filesystem::path& path, const Array& array) {
  const std::string header = npy_header(array.shape);
  PendingFile pending(path);
  const FileDescriptor file(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  file.write(std::as_bytes(std::span(header)));
  file.write(array.bytes);
  pending.publish_unsynced();
}

}  // namespace abstrata
