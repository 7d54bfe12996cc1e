#include "core/array.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "core/error.h"

namespace abstrata {

size_t ArrayShape::row_bytes() const {
  constexpr std::array<size_t, 5> element_bytes{1, 8, 4, 8, 1};
  return std::accumulate(extents.begin() + 1, extents.end(),
                         element_bytes.at(static_cast<size_t>(element)), std::multiplies<>());
}

Array::Array(ArrayShape array_shape, std::span<const std::byte> content)
    : shape(std::move(array_shape)), bytes(content.begin(), content.end()) {
  if (bytes.size() != shape.bytes()) {
    fail("an array of {} bytes was given extents for {}", bytes.size(), shape.bytes());
  }
}

Array::Array(const std::vector<std::string>& texts) {
  size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  shape = {Element::text, {texts.size(), width}};
  bytes.resize(shape.bytes());
  for (size_t i = 0; i < texts.size(); ++i) {
    std::memcpy(&bytes[i * width], texts[i].data(), texts[i].size());
  }
}

std::vector<std::string> Array::texts() const {
  require(Element::text);
  const size_t width = shape.row_bytes();
  std::vector<std::string> result;
  for (size_t start = 0; start < bytes.size(); start += width) {
    const char* const text = reinterpret_cast<const char*>(&bytes[start]);
    result.emplace_back(text, strnlen(text, width));
  }
  return result;
}

void Array::require(Element element) const {
  constexpr std::array names{"uint8", "int64", "float32", "float64", "text"};
  if (shape.element != element) {
    fail("an array of {} was read as {}", names.at(static_cast<size_t>(shape.element)),
         names.at(static_cast<size_t>(element)));
  }
}

}  // namespace abstrata
