#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/random.h"

namespace arena {

// The streams of runs in lockstep. Each gives the numbers that it would alone, but they are drawn
// ahead and laid side by side, so that a round reads one row instead of visiting every stream.
class StreamBank {
 public:
  // RandomStream::FillUniform or RandomStream::FillNormal.
  using Fill = void (RandomStream::*)(std::span<double>);

  // There must be at least one stream.
  StreamBank(std::vector<RandomStream> streams, Fill fill);

  // The next number of every stream, valid until the next call.
  std::span<const double> Next() {
    if (next_ == rows_.size()) Refill();
    next_ += width_;
    return std::span(rows_).subspan(next_ - width_, width_);
  }

 private:
  void Refill();

  std::vector<RandomStream> streams_;
  Fill fill_;
  std::size_t width_;
  std::vector<double> column_;  // One stream's numbers, on their way into the rows.
  std::vector<double> rows_;    // [row][stream]
  std::size_t next_;
};

}  // namespace arena
