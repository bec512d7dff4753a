#include "client/model/unit_features.h"

#include <cmath>

namespace arena {
namespace {

// The task, with the deviations by which standardising gives the wanted scale.
v1::TaskSpec WithUnitScale(v1::TaskSpec task) {
  const bool pixels = task.dtype() == "uint8";
  double mean_square = 0;
  for (float& deviation : *task.mutable_feature_std()) {
    if (deviation > 0) mean_square += pixels ? deviation * deviation : 1;
    if (pixels) deviation = 1;
  }
  for (float& deviation : *task.mutable_feature_std()) {
    deviation *= static_cast<float>(std::sqrt(mean_square));
  }
  return task;
}

}  // namespace

UnitFeatures::UnitFeatures(const v1::TaskSpec& task, float intercept)
    : reader_(WithUnitScale(task), FeatureReader::Scaling::kStandardized), intercept_(intercept) {
  for (int feature = 0; feature < task.feature_std_size(); ++feature) {
    if (task.feature_std(feature) > 0) varying_.push_back(feature);
  }
}

std::span<const float> UnitFeatures::Read(const ContextBatch& contexts) {
  const std::size_t width = reader_.num_features();
  all_.resize(contexts.count * width);
  reader_.Read(contexts, all_);
  kept_.clear();
  for (std::size_t round = 0; round < contexts.count; ++round) {
    for (const int feature : varying_) kept_.push_back(all_[round * width + feature]);
    kept_.push_back(intercept_);
  }
  return kept_;
}

}  // namespace arena
