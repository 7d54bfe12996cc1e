#include "data/containers/matlab_check.h"

#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <memory>

#include "core/error.h"
#include "system/memory.h"

namespace abstrata {
namespace {

/// The file is a sequence of elements, each a type, a size and that many bytes.
class MatlabElements {
 public:
  MatlabElements(ByteSource& source, bool big_endian) : source_(source), big_endian_(big_endian) {}

  void check_variable() {
    const Tag tag = next_tag();
    const size_t end = position_ + tag.bytes;
    tag.type == MAT_T_COMPRESSED ? check_compressed(end) : check_array(tag, 0);
    skip_to(end);
  }

 private:
  struct Tag {
    uint32_t type;
    size_t bytes;
    size_t end;  ///< With the padding.
  };

  void require(bool holds, std::string_view fault = "its parts do not fit together") const {
    if (!holds) refuse("{} is damaged: {}. Copy or save it again.", source_.name(), fault);
  }

  void take(std::span<char> bytes) {
    require(source_.read(bytes) == bytes.size(), "it is cut off");
    position_ += bytes.size();
  }

  uint32_t next_word() {
    uint32_t word = 0;
    take({reinterpret_cast<char*>(&word), sizeof word});
    return big_endian_ ? boost::endian::big_to_native(word) : boost::endian::little_to_native(word);
  }

  Tag next_tag() {
    const uint32_t type = next_word();
    // Up to four bytes go into the tag itself.
    if (type >> 16 != 0) return {type & 0xFFFF, type >> 16, position_ + 4};
    const size_t bytes = next_word();
    return {type, bytes, position_ + (bytes + 7) / 8 * 8};
  }

  void skip_to(size_t end) {
    require(position_ <= end);
    while (position_ < end)
      take(std::span(skipped_).first(std::min(skipped_.size(), end - position_)));
  }

  /// The product of the words in the next element.
  double next_product() {
    const Tag tag = next_tag();
    double product = 1;
    for (size_t i = 0; i < tag.bytes / 4; ++i) product *= next_word();
    skip_to(tag.end);
    return product;
  }

  size_t skip_element() {
    const Tag tag = next_tag();
    skip_to(tag.end);
    return tag.bytes;
  }

  void check_array(Tag array, int depth) {
    constexpr int deepest = 100;
    require(array.type == MAT_T_MATRIX && depth < deepest);
    if (array.bytes == 0) return;
    const size_t end = position_ + array.bytes;
    const Tag flags = next_tag();
    const uint32_t kind = next_word() & 0xFF;
    skip_to(flags.end);
    const bool numeric = kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64;
    if (numeric || kind == MAT_C_CELL || kind == MAT_C_STRUCT) {
      double count = next_product();
      skip_element();  // The name.
      if (kind == MAT_C_STRUCT) {
        const double name_bytes = std::max(1.0, next_product());
        count *= static_cast<double>(skip_element()) / name_bytes;
      }
      require(count < 0x1p32);
      if (numeric) check_values(count, end, depth);
      for (size_t i = 0; !numeric && i < static_cast<size_t>(count); ++i) {
        check_array(next_tag(), depth + 1);
      }
      // Bytes that are left over would be further members.
      require(numeric || position_ == end);
    }
    while (kind == MAT_C_SPARSE && position_ < end) skip_element();
    skip_to(end);
  }

  void check_values(double count, size_t end, int depth) {
    if (count == 0 && position_ == end) return;
    const Tag values = next_tag();
    const size_t each = Mat_SizeOf(static_cast<matio_types>(values.type));
    require(count * static_cast<double>(each) == static_cast<double>(values.bytes) && each > 0,
            "an array's shape does not fit its values");
    // matio reads all that is in a compressed struct, even to list it.
    if (depth > 0) nested_values_ += count;
    require_memory(8 * nested_values_, "reading " + source_.name(), "Save the array by itself.");
  }

  void check_compressed(size_t end) {
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) fail("zlib did not start");
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    int status = Z_OK;
    ByteSource inflated(source_.name(), [&](std::span<char> buffer) {
      stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
      stream.avail_out = buffer.size();
      while (status == Z_OK && stream.avail_out == buffer.size()) {
        if (stream.avail_in == 0) {
          stream.next_in = reinterpret_cast<Bytef*>(skipped_.data());
          stream.avail_in = std::min(skipped_.size(), end - position_);
          take(std::span(skipped_).first(stream.avail_in));
        }
        status = inflate(&stream, Z_NO_FLUSH);
        require(status == Z_OK || status == Z_STREAM_END, "a variable cannot be unzipped");
      }
      return buffer.size() - stream.avail_out;
    });
    MatlabElements inner(inflated, big_endian_);
    inner.check_array(inner.next_tag(), 0);
    // zlib looks at the checksum when it comes to the end.
    while (inflated.read(inner.skipped_) > 0) {
    }
  }

  ByteSource& source_;
  bool big_endian_;
  size_t position_ = 0;
  double nested_values_ = 0;
  std::string skipped_ = std::string(1 << 16, '\0');
};

}  // namespace

size_t check_matlab_5(ByteSource file) {
  constexpr size_t header_bytes = 128;
  const bool big_endian = file.header(header_bytes).ends_with("MI");
  size_t variables = 0;
  for (; !file.peek(1).empty(); ++variables) MatlabElements(file, big_endian).check_variable();
  return variables;
}

}  // namespace abstrata
