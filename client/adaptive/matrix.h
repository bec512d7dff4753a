#pragma once

#include <Eigen/Core>
#include <vector>

namespace arena::adaptive {

// Throughout this folder, a matrix of contexts or features holds one round in each column.
// Features are floats. Rewards, and whatever is fitted to them, are doubles.
using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;
using MatrixView = Eigen::Ref<const Matrix>;
using VectorView = Eigen::Ref<const Vector>;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// A matrix that grows by columns, in amortised constant time for each.
class GrowingMatrix {
 public:
  void Append(const MatrixView& columns) {
    rows_ = columns.rows();
    cols_ += columns.cols();
    for (const auto column : columns.colwise()) {
      values_.insert(values_.end(), column.data(), column.data() + rows_);
    }
  }

  void DropFirst(Index count) {
    values_.erase(values_.begin(), values_.begin() + count * rows_);
    cols_ -= count;
  }

  // Valid until the next change.
  Eigen::Map<const Matrix> view() const { return {values_.data(), rows_, cols_}; }

 private:
  std::vector<float> values_;
  Index rows_ = 0;
  Index cols_ = 0;
};

// Consecutive features whose weights share one prior variance. A round's features in one block
// have a squared length of about 1.
struct FeatureBlock {
  Index size = 0;
  double share = 0;  // The first guess at that variance, as a share of the rewards' variance.
};

}  // namespace arena::adaptive
