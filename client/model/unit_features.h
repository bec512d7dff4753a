#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/agent.h"
#include "client/core/features.h"

namespace arena {

// Contexts scaled so that their squared length averages 1 over the task, as the papers on linear
// bandits assume, and followed by a constant 1 for the intercept.
//
// A table's columns are standardised first. Pixels share one scale and keep their zeros:
// standardising would make the rarest pixels the loudest. Features that never vary are left out.
class UnitFeatures {
 public:
  explicit UnitFeatures(const v1::TaskSpec& task);

  std::size_t size() const { return varying_.size() + 1; }

  // [round][feature], valid until the next call.
  std::span<const float> Read(const ContextBatch& contexts);

 private:
  FeatureReader reader_;
  std::vector<int> varying_;
  float scale_;
  std::vector<float> all_;
  std::vector<float> kept_;
};

}  // namespace arena
