#pragma once

#include "data/array/raw_array.h"

namespace abstrata {

/// Leaves out, and names in the remarks, the columns of a matrix that time or number its rows and
/// so are no units: those that rise steadily, and those named like a time or an index that mostly
/// rise or never repeat a whole number.
void leave_out_clocks(RawArray& matrix);

/// Whether a matrix of which these are some rows could have such a column.
bool may_have_clocks(const RawArray& rows);

}  // namespace abstrata
