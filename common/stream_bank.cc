#include "common/stream_bank.h"

#include <array>
#include <utility>

namespace arena {

StreamBank::StreamBank(std::vector<RandomStream> streams, Fill fill)
    : streams_(std::move(streams)),
      fill_(fill),
      width_(streams_.size()),
      rows_(kRows * width_),
      next_(rows_.size()) {}

void StreamBank::Refill() {
  std::array<double, kRows> column{};
  for (std::size_t stream = 0; stream < width_; ++stream) {
    (streams_[stream].*fill_)(column);
    for (std::size_t row = 0; row < kRows; ++row) rows_[row * width_ + stream] = column[row];
  }
  next_ = 0;
}

}  // namespace arena
