#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "client/model/matrix.h"

namespace arena {

// The vector code under the networks. Each function is written once, with Highway, and runs on the
// widest vectors that the CPU has.

// Weights, and what Adam remembers of their gradients g. SGD needs only `values`.
struct Weights {
  Matrix values;
  Matrix gradient_sum;  // Adam's first moment, over 1 - beta1: decayed sum of g.
  Matrix square_sum;    // Adam's second moment, over 1 - beta2: decayed sum of g * g.
};

// One optimiser step, its bias corrections folded into `rate` and `epsilon`:
//   SGD   values -= rate * g
//   Adam  values -= rate * gradient_sum / (sqrt(square_sum) + epsilon)
struct UpdateRule {
  static constexpr double kBeta1 = 0.9;
  static constexpr double kBeta2 = 0.999;

  bool adam;
  float rate;
  float epsilon;
};

// product = left * right. `product` must be at least that large; spare columns may become 0.
void Multiply(const MatrixView& left, const Matrix& right, Matrix& product);
void Multiply(const SparseView& left, const Matrix& right, Matrix& product);

// Steps the listed rows of `weights` down the gradient left * right, which is never stored.
void Descend(const MatrixView& left, const Matrix& right, std::span<const std::uint32_t> rows,
             const UpdateRule& rule, Weights& weights);
void Descend(const SparseView& left, const Matrix& right, std::span<const std::uint32_t> rows,
             const UpdateRule& rule, Weights& weights);

// Appends the row `dense - offset` to `sparse`, without its zeros.
void AppendDifference(std::span<const float> dense, std::span<const float> offset,
                      SparseMatrix& sparse);

// The Highway targets that the kernels were compiled for and this CPU can run, best first.
std::vector<std::int64_t> KernelTargets();

}  // namespace arena
