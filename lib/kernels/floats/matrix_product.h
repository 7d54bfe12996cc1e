#pragma once

#include "core/matrix.h"

namespace abstrata {

/// The matrix product. Each entry is summed in one order, whatever the threads and vector width.
Matrix<float> product(const Matrix<float>& left, const Matrix<float>& right);
Matrix<double> product(const Matrix<double>& left, const Matrix<double>& right);

}  // namespace abstrata
