#pragma once

#include "core/samples.h"

namespace abstrata {

/// Whether most columns plainly change slowly from row to row, all along the matrix. Rows that are
/// merely sorted, by a few dozen classes or by a few of many columns, do not count. It takes 84
/// rows to tell, and at most 32,768 are read.
bool rows_follow_each_other(const Samples& samples);

}  // namespace abstrata
