#include "client/model/unit_features.h"

#include <cmath>

namespace arena {
namespace {

bool HasPixels(const v1::TaskSpec& task) { return task.dtype() == "uint8"; }

}  // namespace

UnitFeatures::UnitFeatures(const v1::TaskSpec& task)
    : reader_(task, HasPixels(task) ? FeatureReader::Scaling::kRaw
                                    : FeatureReader::Scaling::kStandardized) {
  double mean_square = 0;
  for (int feature = 0; feature < task.feature_std_size(); ++feature) {
    const double mean = task.feature_mean(feature);
    const double deviation = task.feature_std(feature);
    if (deviation == 0) continue;
    varying_.push_back(feature);
    mean_square += HasPixels(task) ? mean * mean + deviation * deviation : 1;
  }
  scale_ = varying_.empty() ? 1 : static_cast<float>(1 / std::sqrt(mean_square));
}

std::span<const float> UnitFeatures::Read(const ContextBatch& contexts) {
  const std::size_t width = reader_.num_features();
  all_.resize(contexts.count * width);
  reader_.Read(contexts, all_);
  kept_.clear();
  for (std::size_t round = 0; round < contexts.count; ++round) {
    for (const int feature : varying_) kept_.push_back(scale_ * all_[round * width + feature]);
    kept_.push_back(1);
  }
  return kept_;
}

}  // namespace arena
