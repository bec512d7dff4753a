#pragma once

#include <functional>

#include "client/adaptive/factorizations.h"
#include "client/adaptive/matrix.h"

namespace arena::adaptive {

// Multiplies each row of its argument by a symmetric matrix that need not be stored.
using SymmetricMap = std::function<Matrix(const Matrix&)>;

// Approximates the `count` largest eigenpairs of a positive semi-definite map on vectors of the
// given `size`. It returns fewer if the map's rank is lower.
Eigenpairs LeadingEigenpairs(const SymmetricMap& map, Index size, Index count);

}  // namespace arena::adaptive
