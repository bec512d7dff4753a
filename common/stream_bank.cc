#include "common/stream_bank.h"

#include <algorithm>
#include <utility>

namespace arena {
namespace {

// A stream makes this many numbers at a time, and they are cheapest to take while in the cache.
constexpr std::size_t kMostRows = 128;
// Keeps a refill to a few milliseconds, as other matches may be waiting for the thread.
constexpr std::size_t kMostNumbers = std::size_t{1} << 18;

}  // namespace

StreamBank::StreamBank(std::vector<RandomStream> streams, Fill fill)
    : streams_(std::move(streams)),
      fill_(fill),
      width_(streams_.size()),
      column_(std::clamp<std::size_t>(kMostNumbers / width_, 1, kMostRows)),
      rows_(column_.size() * width_),
      next_(rows_.size()) {}

void StreamBank::Refill() {
  for (std::size_t stream = 0; stream < width_; ++stream) {
    (streams_[stream].*fill_)(column_);
    for (std::size_t row = 0; row < column_.size(); ++row)
      rows_[row * width_ + stream] = column_[row];
  }
  next_ = 0;
}

}  // namespace arena
