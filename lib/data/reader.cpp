#include "data/reader.h"

#include "core/error.h"
#include "data/array/axes.h"
#include "data/array/clocks.h"
#include "data/array/columns.h"
#include "data/containers/containers.h"
#include "data/formats/idx.h"
#include "data/formats/npy.h"
#include "data/text/matrix_market.h"
#include "data/text/numbers.h"

namespace abstrata {
namespace {

RawArray read_table(InputFile& input, const ReadingOptions& options, const RowBlocks& blocks) {
  if (!input.member().empty()) {
    refuse(
        "{} is text, which holds one table. Leave out ':/{}', and choose columns with `keep` "
        "(--keep).",
        input.name(), input.member());
  }
  if (options.unit_axis > 0 || options.time_axis > 0) {
    refuse("{} is a table. Say which way it lies with `samples` (--samples), not with an axis.",
           input.name());
  }
  return read_text_matrix(std::move(input.bytes()), options, blocks);
}

RawArray read_stored_matrix(InputFile& input, const ReadingOptions& options, RowBlocks blocks) {
  const auto keep_chosen = [&](RawArray& array) {
    if (!options.chooses_columns()) return;
    keep_columns(array, choose_columns(array.columns(), {}, options, array.origin));
  };
  if (blocks.take) {
    blocks.take = [&, take = blocks.take](RawArray block) {
      keep_chosen(block);
      take(std::move(block));
    };
  }
  RawArray array = read_stored_array(input, blocks);
  put_samples_first(array, options);
  keep_chosen(array);
  return array;
}

void check_sizes(const RawArray& array, SampleAxis samples) {
  // IDX defines its first axis as the samples, and so does the habit for stacks of images.
  const bool could_be_turned = array.extents.size() == 2 && array.format != Format::idx;
  if (samples == SampleAxis::unstated && could_be_turned && array.columns() > array.rows()) {
    refuse(
        "{} has more columns ({}) than rows ({}). Say which are the samples: --samples rows or "
        "--samples columns (in a study file, samples = \"rows\").",
        array.origin, array.columns(), array.rows());
  }
  if (array.rows() > most_rows || array.columns() > most_columns) {
    refuse("{} has {} samples of {} units, and the limits are {} and {}. Save a part of it.",
           array.origin, array.rows(), array.columns(), most_rows, most_columns);
  }
}

}  // namespace

RawArray read_stored_array(InputFile& input, const RowBlocks& blocks) {
  using Kind = InputFile::Kind;
  if (input.kind() == Kind::npz) return read_npz(input, blocks);
  if (input.kind() == Kind::matlab_5) return read_matlab_5(input);
  if (input.kind() == Kind::hdf5 || input.kind() == Kind::matlab_7_3)
    return read_hdf5(input, blocks);
  if (!input.member().empty()) {
    refuse("{} holds one array, which has no name. Leave out ':/{}'.", input.name(),
           input.member());
  }
  if (input.kind() == Kind::matrix_market) return read_matrix_market(input.bytes());
  return input.kind() == Kind::idx ? read_idx(input.bytes()) : read_npy(input.bytes(), blocks);
}

RawArray read_array(const std::filesystem::path& source) {
  InputFile input(source);
  if (input.kind() != InputFile::Kind::text) return read_stored_array(input);
  return read_text_array(std::move(input.bytes()), input.member());
}

RawArray read_matrix(const std::filesystem::path& source, const ReadingOptions& options,
                     RowBlocks blocks) {
  // Blocks of the file's rows are of use only where those are the samples.
  if (options.samples == SampleAxis::columns || options.unit_axis > 0) blocks = {};
  InputFile input(source);
  RawArray array = input.kind() == InputFile::Kind::text
                       ? read_table(input, options, blocks)
                       : read_stored_matrix(input, options, blocks);
  check_sizes(array, options.unit_axis > 0 ? SampleAxis::rows : options.samples);
  if (options.keep.empty()) leave_out_clocks(array);
  return array;
}

BitMatrix read_bits(const std::filesystem::path& source, const ReadingOptions& options,
                    Threshold threshold) {
  const RawArray array = read_matrix(source, options);
  const Coding coding = choose_coding(array, threshold);
  if (coding.kind == Coding::Kind::real) throw InputError(coding.why_not_binary);
  return std::get<BitMatrix>(encode(array, coding));
}

}  // namespace abstrata
