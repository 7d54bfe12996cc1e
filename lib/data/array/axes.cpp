#include "data/array/axes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"

namespace abstrata {
namespace {

std::string shape_text(const RawArray& array) {
  return fmt::format("{}", fmt::join(array.extents, " x "));
}

/// Makes a matrix of bins x units from a raster, one trial after another.
void unroll_trials(RawArray& array, const ReadingOptions& options) {
  const std::vector<size_t> extents = array.extents;
  if (std::max(options.unit_axis, options.time_axis) > extents.size() || options.unit_axis == 0 ||
      options.unit_axis == options.time_axis || options.samples != SampleAxis::unstated) {
    refuse(
        "{} is {}. Give `unit_axis` (--unit-axis) from 1 to {}, any `time_axis` as another of "
        "these, and no `samples`.",
        array.origin, shape_text(array), extents.size());
  }
  std::vector<size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase(order, options.unit_axis - 1);
  const size_t time = options.time_axis > 0
                          ? options.time_axis - 1
                          : std::ranges::max(order, {}, [&](size_t axis) { return extents[axis]; });
  std::erase(order, time);
  order.insert(order.end(), {time, options.unit_axis - 1});
  permute_axes(array, order);
  const size_t units = array.extents.back();
  array.extents = {array.rows() * array.columns() / units, units};
  array.transposed = true;
  if (array.rows() == extents[time]) return;
  array.remarks.push_back(fmt::format("{} trials of {} bins along axis {}, one after another",
                                      array.rows() / extents[time], extents[time], time + 1));
}

/// Whether the last axis holds the samples, where the user has not said so.
bool samples_lie_last(RawArray& array) {
  if (array.format != Format::matlab) return false;
  if (array.extents.back() == array.extents.front() && array.rows() > 1) {
    refuse(
        "{} is {}, so either axis could hold the samples. Set `samples` (--samples) to rows or "
        "columns.",
        array.origin, shape_text(array));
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

/// Samples outnumber units, but a stack of images need not have many. Few stacks are not square.
void check_stack(RawArray& array, const std::string& saved_shape) {
  std::vector<size_t> sides(array.extents.begin() + 1, array.extents.end());
  std::erase(sides, 1);
  if (array.format == Format::idx || array.extents.size() < 3) return;
  const bool square = std::ranges::adjacent_find(sides) != sides.end();
  if (!square && array.columns() > array.rows()) {
    refuse(
        "{} is {}. If it is a raster of trials, units and time, say which axis holds the units "
        "with `unit_axis` (--unit-axis), from 1. Else set `samples` (--samples) to rows or "
        "columns, for the first or the last axis.",
        array.origin, saved_shape);
  }
  if (square || sides.size() < 2) return;
  array.remarks.push_back(
      fmt::format("each sample is {}: for a raster, set `unit_axis`", fmt::join(sides, " x ")));
}

}  // namespace

void put_samples_first(RawArray& array, const ReadingOptions& options) {
  if (array.extents.size() == 1) array.extents.push_back(1);
  if (options.unit_axis > 0 || options.time_axis > 0) {
    unroll_trials(array, options);
  } else if (options.samples == SampleAxis::columns) {
    move_last_axis_first(array);
  } else if (options.samples == SampleAxis::unstated) {
    const std::string saved_shape = shape_text(array);
    if (samples_lie_last(array)) move_last_axis_first(array);
    check_stack(array, saved_shape);
  }
}

}  // namespace abstrata
