#include "data/sets/coded_rows.h"

#include <algorithm>

#include "core/digest_stream.h"
#include "core/error.h"
#include "data/array/clocks.h"
#include "system/memory.h"

namespace abstrata {
namespace {

/// Ends the reading of blocks: what becomes of one depends on the others.
struct NeedsAllRows : std::exception {};

class BlockCoder {
 public:
  BlockCoder(Threshold threshold, bool keeps_clocks)
      : threshold_(threshold), keeps_clocks_(keeps_clocks) {}

  void add(const RawArray& block) {
    const Coding coding = coding_of(block);
    if (parts_.empty()) {
      coding_ = coding;
      type_ = block.values.index();
    }
    if (coding.thresholds != coding_.thresholds || block.values.index() != type_)
      throw NeedsAllRows();
    // Twice, for stacking the parts.
    bytes_ += 2.0 * static_cast<double>(block.rows() * 8 * words_for(block.columns()));
    require_memory(bytes_, "reading " + block.origin + " even as bits", "Use a part of it.");
    parts_.push_back(std::get<BitMatrix>(encode(block, coding)));
    std::visit([&](const auto& all) { values_.add(std::as_bytes(std::span(all))); }, block.values);
  }

  std::optional<CodedRows> finish(const RawArray& array) const {
    if (parts_.empty()) return {};
    std::vector<const BitMatrix*> parts;
    parts.reserve(parts_.size());
    for (const BitMatrix& part : parts_) parts.push_back(&part);
    const Digest shape = Digest{}.with(std::as_bytes(std::span(array.extents))).with(type_);
    return CodedRows{stack_rows(parts), coding_, values_.after(shape)};
  }

 private:
  Coding coding_of(const RawArray& block) const {
    try {
      Coding coding = choose_coding(block, threshold_);
      if (coding.kind == Coding::Kind::bits ||
          (coding.kind == Coding::Kind::above && (keeps_clocks_ || !may_have_clocks(block)))) {
        return coding;
      }
    } catch (const InputError&) {  // The whole array knows the row to name.
    }
    throw NeedsAllRows();
  }

  Threshold threshold_;
  bool keeps_clocks_;
  Coding coding_;
  size_t type_ = 0;
  double bytes_ = 0;
  std::vector<BitMatrix> parts_;
  DigestStream values_;
};

}  // namespace

RawArray read_and_code(const std::filesystem::path& source, const ReadingOptions& options,
                       Threshold threshold, std::optional<CodedRows>& coded, size_t block_size) {
  // A pipe could not be read a second time.
  if (threshold.kind == Threshold::Kind::median || threshold.kind == Threshold::Kind::random ||
      !std::filesystem::is_regular_file(split_source(source).file)) {
    return read_matrix(source, options);
  }
  try {
    BlockCoder coder(threshold, !options.keep.empty());
    RawArray array = read_matrix(source, options,
                                 {[&](const RawArray& block) { coder.add(block); }, block_size});
    coded = coder.finish(array);
    return array;
  } catch (const NeedsAllRows&) {
    return read_matrix(source, options);
  }
}

BitMatrix stack_rows(std::span<const BitMatrix* const> parts) {
  size_t rows = 0;
  for (const BitMatrix* part : parts) rows += part->rows();
  BitMatrix stack(rows, parts[0]->columns());
  auto next = stack.words().begin();
  for (const BitMatrix* part : parts) next = std::ranges::copy(part->words(), next).out;
  return stack;
}

}  // namespace abstrata
