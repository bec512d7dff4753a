#include "client/adaptive/factorizations.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/cholesky_inverse.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_eigh.h>

#include <algorithm>

namespace arena::adaptive {
namespace {

constexpr float kNullRatio = 1e-6F;  // Eigenvalues below this share of the largest are round-off.

// A tensor over the same memory.
template <typename Dense>
at::Tensor AsTensor(Dense& matrix) {
  return at::from_blob(matrix.data(), {matrix.rows(), matrix.cols()}, {1, matrix.rows()},
                       at::dtype<typename Dense::Scalar>());
}

}  // namespace

Eigenpairs PositiveEigenpairs(Matrix symmetric) {
  if (symmetric.size() == 0) return {};
  const auto [rising_values, rising_vectors] = at::linalg_eigh(AsTensor(symmetric));
  Vector values(symmetric.rows());
  AsTensor(values).copy_(rising_values.unsqueeze(1));
  AsTensor(symmetric).copy_(rising_vectors);
  const Index rank = (values.array() > kNullRatio * std::max(values.maxCoeff(), 0.0F)).count();
  return {.values = values.tail(rank).reverse(),
          .vectors = symmetric.rightCols(rank).rowwise().reverse()};
}

MatrixXd PositiveInverse(MatrixXd symmetric) {
  const at::Tensor tensor = AsTensor(symmetric);
  tensor.copy_(at::cholesky_inverse(at::linalg_cholesky(tensor)));
  return symmetric;
}

}  // namespace arena::adaptive
