#pragma once

#include <cstdint>
#include <string>

#include "core/matrix.h"

namespace abstrata {

/// Lays out the rows of `images`, each `image_width` pixels wide, `across` to a line with grey
/// between them. An `image_width` of 0 shows each row as one line of pixels instead.
Matrix<uint8_t> picture_sheet(const Matrix<uint8_t>& images, size_t image_width, size_t across);

/// The bytes of a grey PNG file.
std::string encode_png(const Matrix<uint8_t>& pixels);

}  // namespace abstrata
