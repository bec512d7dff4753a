#include "client/model/split_batch.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "client/model/kernels.h"

namespace arena {

SplitBatch::SplitBatch(std::size_t num_features)
    : zeros_(num_features + 1, 0), background_(num_features + 1, 1) {}

void SplitBatch::Assign(std::span<const float> features) {
  const std::size_t width = background_.size() - 1;
  std::ranges::copy(features.first(width), background_.begin());
  for (std::size_t start = width; start < features.size(); start += width) {
    for (std::size_t i = 0; i < width; ++i) {
      background_[i] = std::min(background_[i], features[start + i]);
    }
  }
  by_round_.Clear();
  for (std::size_t start = 0; start < features.size(); start += width) {
    AppendDifference(features.subspan(start, width), background_, by_round_);
  }
  AppendDifference(background_, zeros_, by_round_);
  Transpose();
}

// A counting sort: each feature's mark starts at the end of its entries and moves to their start.
void SplitBatch::Transpose() {
  const std::uint32_t entries = by_round_.starts.back();
  std::vector<std::uint32_t>& marks = by_feature_.starts;
  marks.assign(background_.size() + 1, 0);
  for (const std::uint32_t feature : std::span(by_round_.columns).first(entries)) ++marks[feature];
  std::partial_sum(marks.begin(), marks.end(), marks.begin());

  by_feature_.columns.resize(entries);
  by_feature_.values.resize(entries);
  for (std::uint32_t round = 0; round < by_round_.rows(); ++round) {
    const std::uint32_t end = by_round_.starts[round + 1];
    for (std::uint32_t entry = by_round_.starts[round]; entry < end; ++entry) {
      const std::uint32_t place = --marks[by_round_.columns[entry]];
      by_feature_.columns[place] = round;
      by_feature_.values[place] = by_round_.values[entry];
    }
  }
}

}  // namespace arena
