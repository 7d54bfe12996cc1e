#pragma once

#include <string>

#include "analysis/spectrum/spectrum.h"
#include "plan/task.h"
#include "quantities/eigenvalues.h"
#include "settings/settings.h"

namespace abstrata {

// What the tasks that take a spectrum share.

/// Refuses too few draws, the value of `key`, for a test at 5%. None are allowed where `optional`.
void require_null_draws(const Settings& table, const std::string& key, size_t draws, bool optional);

/// Makes room for the arrays that `add_spectrum_outputs` adds.
void reserve_spectrum_outputs(Capacity& capacity, const Eigenvalues& stored, size_t columns,
                              const SpectrumOptions& options);

void add_spectrum_outputs(Outputs& outputs, const Eigenvalues& stored, const Spectrum& found,
                          const Scaling& scaling);

/// The transpose, in single precision: how series with a value for every row are stored.
Matrix<float> as_series(const Matrix<double>& rows_by_series);

}  // namespace abstrata
