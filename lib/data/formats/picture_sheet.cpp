#include "data/formats/picture_sheet.h"

#include <zlib.h>

#include <algorithm>

#include "core/error.h"

namespace abstrata {
namespace {

std::string big_endian_word(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, const std::string& content) {
  const std::string body = type + content;
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return big_endian_word(content.size()) + body + big_endian_word(crc);
}

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, 0);
  if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK) {
    fail("zlib could not compress a picture");
  }
  stream.resize(size);
  return stream;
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
         png_chunk("IDAT", deflated(lines)) + png_chunk("IEND", "");
}

}  // namespace abstrata
