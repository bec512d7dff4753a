#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "arena/v1/arena.pb.h"
#include "client/core/agent.h"

namespace arena {

// The number of values in one of the task's contexts.
std::size_t NumFeatures(const v1::TaskSpec& task);

// The size of one of the task's contexts on the wire.
std::size_t ContextBytes(const v1::TaskSpec& task);

// Turns a task's contexts into floats.
class FeatureReader {
 public:
  enum class Scaling : std::uint8_t {
    kRaw,
    // Less the task's mean, over its deviation; a zero deviation counts as 1.
    kStandardized,
  };

  FeatureReader(const v1::TaskSpec& task, Scaling scaling);

  std::size_t num_features() const { return shift_.size(); }

  // `features` is [round][feature].
  void Read(const ContextBatch& contexts, std::span<float> features) const;

 private:
  bool bytes_;
  std::vector<float> shift_;
  std::vector<float> scale_;
};

}  // namespace arena
