#include "data/formats/packed_values.h"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cmath>

#include "core/error.h"

namespace abstrata {
namespace {

float widen_half(uint16_t half) {
  const uint32_t exponent = (half >> 10) & 31;
  const uint32_t fraction = half & 1023;
  const uint32_t wide_exponent = exponent == 31 ? 255 : exponent + (127 - 15);
  const float size = exponent == 0 ? static_cast<float>(fraction) * 0x1p-24F
                                   : std::bit_cast<float>(wide_exponent << 23 | fraction << 13);
  return std::copysign(size, half >> 15 != 0 ? -1.0F : 1.0F);
}

/// Grows piece by piece, so that a header that claims too much touches no memory. Returns whether
/// there were that many values; if not, it leaves those that there were.
template <class T>
bool read_pieces(ByteSource& source, std::endian order, size_t count, std::vector<T>& values) {
  values.reserve(count);
  while (values.size() < count) {
    const size_t done = values.size();
    values.resize(std::min(count, done + (size_t{1} << 18) / sizeof(T)));
    const std::span<T> piece = std::span(values).subspan(done);
    const size_t size = source.read({reinterpret_cast<char*>(piece.data()), piece.size_bytes()});
    if (size < piece.size_bytes()) {
      values.resize(done + size / sizeof(T));
      return false;
    }
    if (order == std::endian::native) continue;
    for (T& value : piece) boost::endian::endian_reverse_inplace(value);
  }
  return true;
}

void widen_halves(const std::vector<uint16_t>& halves, std::vector<float>& values) {
  std::vector<float> widened(1 << 16);
  for (size_t half = 0; half < widened.size(); ++half) widened[half] = widen_half(half);
  values.resize(halves.size());
  std::ranges::transform(halves, values.begin(), [&](uint16_t half) { return widened[half]; });
}

}  // namespace

void read_packed_values(ByteSource& source, StoredType type, RawArray& array,
                        const RowBlocks& blocks) {
  array.values = numbers_of_type(type.kind, type.bytes, array.origin);
  const size_t total = array.rows() * array.columns();
  read_rows_of(array, blocks, 1, [&](size_t first, RawArray& rows) {
    const auto read = [&, count = checked_count(rows)](auto& values) {
      if (read_pieces(source, type.order, count, values)) return;
      refuse("{} is cut off: it ends after {} of its {} values. Copy or download it again.",
             source.name(), first * rows.columns() + values.size(), total);
    };
    if (type.kind == 'f' && type.bytes == 2) {
      std::vector<uint16_t> halves;
      read(halves);
      widen_halves(halves, std::get<std::vector<float>>(rows.values));
    } else {
      std::visit(read, rows.values);
    }
  });
  // Reaching the end also makes gzip and zip check their CRC.
  if (!source.peek(1).empty()) {
    refuse("{} goes on after the {} values that its header gives. Save one array in each file.",
           source.name(), total);
  }
}

}  // namespace abstrata
