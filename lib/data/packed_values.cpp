#include "data/packed_values.h"

#include <algorithm>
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

void read_piece(ByteSource& source, StoredType type, std::span<char> piece, size_t done,
                size_t count) {
  const size_t size = source.read(piece);
  if (size < piece.size()) {
    refuse("{} is cut off: it ends after {} of its {} values. Copy or download it again.",
           source.name(), done + size / type.bytes, count);
  }
  if (type.order == std::endian::native || type.bytes == 1) return;
  for (auto value = piece.begin(); value != piece.end(); value += type.bytes) {
    std::reverse(value, value + type.bytes);
  }
}

/// Grows piece by piece, so that a header that claims too much touches no memory.
template <class T>
void read_pieces(ByteSource& source, StoredType type, size_t count, std::vector<T>& values) {
  values.reserve(count);
  while (values.size() < count) {
    const size_t done = values.size();
    const size_t size = std::min(count - done, (size_t{1} << 18) / sizeof(T));
    values.resize(done + size);
    read_piece(source, type, {reinterpret_cast<char*>(&values[done]), size * sizeof(T)}, done,
               count);
  }
}

}  // namespace

void read_packed_values(ByteSource& source, StoredType type, RawArray& array) {
  array.values = numbers_of_type(type.kind, type.bytes, array.origin);
  const size_t count = checked_count(array);
  if (type.kind == 'f' && type.bytes == 2) {
    std::vector<uint16_t> halves;
    read_pieces(source, type, count, halves);
    std::vector<float> values(count);
    std::ranges::transform(halves, values.begin(), widen_half);
    array.values = std::move(values);
  } else {
    std::visit([&](auto& values) { read_pieces(source, type, count, values); }, array.values);
  }
  // Reaching the end also makes gzip and zip check their CRC.
  if (!source.peek(1).empty()) {
    refuse("{} goes on after the {} values that its header gives. Save one array in each file.",
           source.name(), count);
  }
}

}  // namespace abstrata
