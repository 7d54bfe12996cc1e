#include "data/reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "data/array/columns.h"
#include "data/containers/containers.h"
#include "data/formats/idx.h"
#include "data/formats/npy.h"
#include "data/text/numbers.h"

namespace abstrata {
namespace {

constexpr size_t largest_user_block = 4096;
constexpr std::string_view hdf5_magic = "\x89HDF\r\n\x1A\n";

/// HDF5's signature is at 0 or, after a block of the user's, at 512 times a power of two.
bool is_hdf5(std::string_view start) {
  for (size_t offset = 0; offset < start.size(); offset = std::max<size_t>(512, 2 * offset)) {
    if (start.substr(offset).starts_with(hdf5_magic)) return true;
  }
  return false;
}

/// The array of a binary format, or nothing if `bytes` are to be read as text.
std::optional<RawArray> read_binary(const SourceName& source, ByteSource& bytes) {
  const std::string start(bytes.peek(largest_user_block + hdf5_magic.size()));
  if (start.starts_with("PK\x03\x04")) return read_npz(source.file, source.member);
  if (is_hdf5(start)) {
    return read_hdf5(source.file, source.member,
                     start.starts_with("MATLAB") ? Format::matlab : Format::hdf5);
  }
  if (start.starts_with("MATLAB 5.0 MAT-file")) {
    refuse(
        "{} is in MATLAB's old v5 format. Save it again with save('name.mat', '-v7.3'), or pass "
        "it through scipy.io.loadmat and numpy.save.",
        bytes.name());
  }
  if (!start.starts_with(npy_magic) && !is_idx(start)) return {};
  if (!source.member.empty()) {
    refuse("{} holds one array, which has no name. Leave out ':/{}'.", bytes.name(), source.member);
  }
  return is_idx(start) ? read_idx(bytes) : read_npy(bytes);
}

/// Whether the last axis holds the samples, where the user has not said so.
bool samples_lie_last(RawArray& array) {
  if (array.format != Format::matlab) return false;
  if (array.extents.back() == array.extents.front() && array.rows() > 1) {
    refuse(
        "{} is {}, so either axis could hold the samples. Set `samples` (--samples) to rows or "
        "columns.",
        array.origin, fmt::join(array.extents, " x "));
  }
  array.remarks.emplace_back("the longer axis taken as samples");
  return array.extents.back() > array.extents.front();
}

void move_last_axis_first(RawArray& array) {
  std::vector<size_t> order(array.extents.size());
  std::iota(order.begin() + 1, order.end(), 0);
  order[0] = order.size() - 1;
  permute_axes(array, order);
  array.transposed = true;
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

SourceName split_source(const std::filesystem::path& source) {
  const std::string text = source.string();
  std::error_code ignored;
  if (std::filesystem::exists(source, ignored)) return {source};
  for (size_t colon = text.find(':'); colon != text.npos; colon = text.find(':', colon + 1)) {
    if (!std::filesystem::is_regular_file(text.substr(0, colon), ignored)) continue;
    const size_t name = std::min(text.find_first_not_of('/', colon + 1), text.size());
    return {text.substr(0, colon), text.substr(name)};
  }
  return {source};
}

RawArray read_array(const std::filesystem::path& source) {
  const SourceName name = split_source(source);
  ByteSource bytes = ByteSource::open(name.file);
  if (std::optional<RawArray> array = read_binary(name, bytes)) return std::move(*array);
  return read_text_array(std::move(bytes), name.member);
}

RawArray read_matrix(const std::filesystem::path& source, const ReadingOptions& options) {
  const SourceName name = split_source(source);
  ByteSource bytes = ByteSource::open(name.file);
  std::optional<RawArray> array = read_binary(name, bytes);
  if (array) {
    if (array->extents.size() == 1) array->extents.push_back(1);
    if (options.samples == SampleAxis::unstated ? samples_lie_last(*array)
                                                : options.samples == SampleAxis::columns) {
      move_last_axis_first(*array);
    }
    if (options.chooses_columns()) {
      keep_columns(*array, choose_columns(array->columns(), {}, options, array->origin));
    }
  } else if (name.member.empty()) {
    array = read_text_matrix(std::move(bytes), options);
  } else {
    refuse(
        "{} is text, which holds one table. Leave out ':/{}', and choose columns with `keep` "
        "(--keep).",
        bytes.name(), name.member);
  }
  check_sizes(*array, options.samples);
  return std::move(*array);
}

BitMatrix read_bits(const std::filesystem::path& source, const ReadingOptions& options,
                    Threshold threshold) {
  const RawArray array = read_matrix(source, options);
  const Coding coding = choose_coding(array, threshold);
  if (coding.kind == Coding::Kind::real) throw InputError(coding.why_not_binary);
  return std::get<BitMatrix>(encode(array, coding));
}

}  // namespace abstrata
