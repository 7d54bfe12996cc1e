#include "data/formats/idx.h"

#include <optional>

#include "core/error.h"
#include "data/formats/packed_values.h"

namespace abstrata {
namespace {

std::optional<StoredType> idx_type(std::string_view start) {
  if (start.size() < 4 || start[0] != 0 || start[1] != 0 || start[3] == 0) return {};
  constexpr std::string_view codes = "\x08\x09\x0B\x0C\x0D\x0E";
  constexpr std::string_view types = "u1i1i2i4f4f8";
  const size_t index = codes.find(start[2]);
  if (index == std::string_view::npos) return {};
  return StoredType{types[2 * index], static_cast<size_t>(types[2 * index + 1] - '0'),
                    std::endian::big};
}

}  // namespace

bool is_idx(std::string_view start) { return idx_type(start).has_value(); }

RawArray read_idx(ByteSource& source) {
  const std::string start = source.header(4);
  const std::optional<StoredType> type = idx_type(start);
  if (!type) refuse("{} is not an IDX file. Check that it is the right file.", source.name());
  RawArray array{.origin = source.name(), .format = Format::idx};
  array.extents.resize(static_cast<uint8_t>(start[3]));
  for (size_t& extent : array.extents) {
    for (const char byte : source.header(4)) extent = extent << 8 | static_cast<uint8_t>(byte);
  }
  read_packed_values(source, *type, array);
  return array;
}

}  // namespace abstrata
