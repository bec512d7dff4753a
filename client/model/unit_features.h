#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/agent.h"
#include "client/core/features.h"

namespace arena {

// Contexts centred and scaled so that their squared length averages 1 over the task, as the papers
// on linear and neural bandits assume, and followed by a constant for the intercept.
//
// A table's columns are standardised first. Pixels share one scale, since standardising would make
// the rarest of them the loudest. Features that never vary are left out.
class UnitFeatures {
 public:
  UnitFeatures(const v1::TaskSpec& task, float intercept);

  std::size_t size() const { return varying_.size() + 1; }

  // [round][feature], valid until the next call.
  std::span<const float> Read(const ContextBatch& contexts);

 private:
  FeatureReader reader_;
  std::vector<int> varying_;
  float intercept_;
  std::vector<float> all_;
  std::vector<float> kept_;
};

}  // namespace arena
