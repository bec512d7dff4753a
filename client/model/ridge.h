#pragma once

#include <memory>

#include "client/model/uncertain_model.h"

namespace arena {

// One ridge regression for each action. Over the rounds that played it, A = lambda I + sum x x' and
// b = sum r x; then the mean is x' A^-1 b, and the deviation is sqrt(x' A^-1 x).
//
// The discount shrinks both sums and leaves lambda I alone. That takes a new factorisation, so it
// is put off until it amounts to a tenth.
std::unique_ptr<UncertainModel> MakeRidgeModel(const UncertainModelOptions& options);

}  // namespace arena
