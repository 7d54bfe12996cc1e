#pragma once

#include <functional>
#include <span>

#include "core/random.h"
#include "core/samples.h"
#include "data/prepare/coding.h"

namespace abstrata {

/// Stores the numbers of a row. It is called from several threads.
using RowReader = std::function<void(size_t row, std::span<double> into)>;

/// Rows of numbers as samples. Only a random coding uses `key`.
Samples encode(size_t rows, size_t columns, const RowReader& read_row, const Coding& coding,
               RandomKey key);

/// The same for these rows of `array`, and faster.
Samples encode(const RawArray& array, std::span<const size_t> rows, const Coding& coding,
               RandomKey key);

/// Every row of `array`.
Samples encode(const RawArray& array, const Coding& coding);

}  // namespace abstrata
