#pragma once

#include <string>

#include "analysis/spectrum/spectrum.h"
#include "plan/task.h"
#include "settings/settings.h"

namespace abstrata {

// What the tasks that take a spectrum share.

/// The number of draws for a test at 5%, under `key`: at least 19, or 0 where `optional`.
size_t read_null_draws(const Settings& table, const std::string& key, int64_t fallback,
                       bool optional);

/// Makes room for what `add_spectrum_outputs` adds.
void reserve_spectrum_outputs(Capacity& capacity, size_t columns, const SpectrumOptions& options);

/// Adds the scalars `family`.{r, edge, signals, threshold}, `family`.eigenvalue for each component,
/// and the arrays `eigenvalues`, `components`, `null_tops` and `marchenko_pastur`.
void add_spectrum_outputs(Outputs& outputs, const std::string& family, const Spectrum& spectrum,
                          const Scaling& scaling);

/// The transpose, in single precision: how series with a value for every row are stored.
Array series_array(const Matrix<double>& rows_by_series);

}  // namespace abstrata
