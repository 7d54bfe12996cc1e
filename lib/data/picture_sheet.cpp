#include "data/picture_sheet.h"

#include <algorithm>
#include <boost/crc.hpp>
#include <string_view>

namespace abstrata {
namespace {

std::string big_endian_word(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, const std::string& content) {
  const std::string body = type + content;
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return big_endian_word(content.size()) + body + big_endian_word(crc.checksum());
}

uint32_t adler_checksum(std::string_view bytes) {
  uint32_t low = 1;
  uint32_t high = 0;
  for (const char byte : bytes) {
    low = (low + static_cast<uint8_t>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  return high << 16 | low;
}

/// A zlib stream of stored blocks: sheets are small, and not worth a dependency to compress.
std::string stored_zlib_stream(std::string_view bytes) {
  constexpr size_t block_size = 65535;
  std::string stream = "\x78\x01";
  for (size_t first = 0; first < bytes.size(); first += block_size) {
    const std::string_view block = bytes.substr(first, block_size);
    stream += static_cast<char>(first + block_size >= bytes.size());
    for (const size_t length : {block.size(), ~block.size()}) {
      stream += {static_cast<char>(length), static_cast<char>(length >> 8)};
    }
    stream += block;
  }
  return stream + big_endian_word(adler_checksum(bytes));
}

}  // namespace

Matrix<uint8_t> picture_sheet(const Matrix<uint8_t>& images, size_t image_width, size_t across) {
  if (image_width == 0) return images;
  const size_t height = images.columns / image_width;
  across = std::min(across, images.rows);
  const size_t down = (images.rows + across - 1) / across;
  Matrix<uint8_t> sheet(down * (height + 1) + 1, across * (image_width + 1) + 1, 128);
  for (size_t image = 0; image < images.rows; ++image) {
    const size_t top = image / across * (height + 1) + 1;
    const size_t left = image % across * (image_width + 1) + 1;
    for (size_t line = 0; line < height; ++line) {
      std::copy_n(&images(image, line * image_width), image_width, &sheet(top + line, left));
    }
  }
  return sheet;
}

std::string encode_png(const Matrix<uint8_t>& pixels) {
  std::string lines;
  for (size_t row = 0; row < pixels.rows; ++row) {
    lines += '\0';  // No filter.
    lines.append(pixels.row(row).begin(), pixels.row(row).end());
  }
  const std::string eight_bit_grey{8, 0, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian_word(pixels.columns) + big_endian_word(pixels.rows) +
                               eight_bit_grey) +
         png_chunk("IDAT", stored_zlib_stream(lines)) + png_chunk("IEND", "");
}

}  // namespace abstrata
