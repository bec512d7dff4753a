#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "client/model/matrix.h"

namespace arena {

// A batch of contexts, split into a background that all its rounds share (each feature's least
// value) and what each round adds to that. Most pixels of most images are background, whatever
// standardising has made of their zeros, so a product with the batch can skip most of its terms.
class SplitBatch {
 public:
  explicit SplitBatch(std::size_t num_features);

  // `features` is [round][feature].
  void Assign(std::span<const float> features);

  // A row for each round, then one for the background. The background has one more feature, always
  // 1, for a layer's bias to multiply.
  SparseView ByRound() const { return by_round_.View(); }

  // The transpose of that.
  SparseView ByFeature() const { return by_feature_.View(); }

 private:
  void Transpose();

  std::vector<float> zeros_;
  std::vector<float> background_;
  SparseMatrix by_round_;
  SparseMatrix by_feature_;
};

}  // namespace arena
