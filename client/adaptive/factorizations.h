#pragma once

#include "client/adaptive/matrix.h"

// LAPACK through LibTorch, which is faster than Eigen's solvers both to run and to compile.
namespace arena::adaptive {

// Eigenvalues of a symmetric matrix, largest first, each with its unit eigenvector in a column.
struct Eigenpairs {
  Vector values;
  Matrix vectors;
};

// The eigenpairs of a positive semi-definite matrix, without those of its null space.
Eigenpairs PositiveEigenpairs(Matrix symmetric);

// The inverse of a positive definite matrix.
MatrixXd PositiveInverse(MatrixXd symmetric);

}  // namespace arena::adaptive
