#include "data/reader.h"

#include "core/error.h"
#include "data/idx.h"
#include "data/npy.h"

namespace abstrata {

RawArray read_array(const std::filesystem::path& source) {
  ByteSource bytes = ByteSource::open(source);
  return bytes.peek(npy_magic.size()) == npy_magic ? read_npy(bytes) : read_idx(bytes);
}

RawArray read_matrix(const std::filesystem::path& source, const Layout& /*layout*/) {
  return read_array(source);
}

BitMatrix read_bits(const std::filesystem::path& source, const Layout& layout,
                    Threshold threshold) {
  const RawArray array = read_matrix(source, layout);
  const Coding coding = choose_coding(array, threshold);
  if (coding.kind == Coding::Kind::real) throw InputError(coding.why_not_binary);
  return std::get<BitMatrix>(encode(array, coding));
}

}  // namespace abstrata
