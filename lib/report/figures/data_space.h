#pragma once

#include <functional>

#include "report/figures/figure_book.h"

namespace abstrata {

/// The most vectors that a panel shows.
constexpr size_t sheet_images = 32;

/// `count` vectors over the data's columns, as images if the data are, else as rows of a picture.
Panel data_space_panel(const Pool& pool, const Place& place, Picture style,
                       const std::string& row_label, size_t count, size_t columns,
                       const std::function<float(size_t vector, size_t column)>& value);

}  // namespace abstrata
