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

/// Grows piece by piece, so that a header that claims too much touches no memory.
template <class T>
void read_pieces(ByteSource& source, std::endian order, size_t count, std::vector<T>& values) {
  values.reserve(count);
  while (values.size() < count) {
    const size_t done = values.size();
    values.resize(std::min(count, done + (size_t{1} << 18) / sizeof(T)));
    const std::span<T> piece = std::span(values).subspan(done);
    const size_t size = source.read({reinterpret_cast<char*>(piece.data()), piece.size_bytes()});
    if (size < piece.size_bytes()) {
      refuse("{} is cut off: it ends after {} of its {} values. Copy or download it again.",
             source.name(), done + size / sizeof(T), count);
    }
    if (order == std::endian::native) continue;
    for (T& value : piece) boost::endian::endian_reverse_inplace(value);
  }
}

}  // namespace

void read_packed_values(ByteSource& source, StoredType type, RawArray& array) {
  array.values = numbers_of_type(type.kind, type.bytes, array.origin);
  const size_t count = checked_count(array);
  if (type.kind == 'f' && type.bytes == 2) {
    std::vector<uint16_t> halves;
    read_pieces(source, type.order, count, halves);
    auto& values = std::get<std::vector<float>>(array.values);
    values.resize(count);
    std::vector<float> widened(1 << 16);
    for (size_t half = 0; half < widened.size(); ++half) widened[half] = widen_half(half);
    std::ranges::transform(halves, values.begin(), [&](uint16_t half) { return widened[half]; });
  } else {
    std::visit([&](auto& values) { read_pieces(source, type.order, count, values); }, array.values);
  }
  // Reaching the end also makes gzip and zip check their CRC.
  if (!source.peek(1).empty()) {
    refuse("{} goes on after the {} values that its header gives. Save one array in each file.",
           source.name(), count);
  }
}

}  // namespace abstrata
