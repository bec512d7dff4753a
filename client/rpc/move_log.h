#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace arena {

// The moves that a server has accepted, kept to be sent again. Most agents give the same
// probability many times in a row, and it is then stored once: fresh memory is a real part of a
// cheap agent's cost.
class MoveLog {
 public:
  using OnBatch =
      std::function<void(std::span<const std::uint32_t> actions, std::span<const double>)>;

  void Reserve(std::size_t moves);
  void Add(std::span<const std::uint32_t> actions, std::span<const double> probabilities);

  // Gives all the moves back in order, `batch_moves` at a time; the last batch may have fewer.
  void Replay(std::size_t batch_moves, const OnBatch& on_batch) const;

 private:
  // Twice the action, plus 1 if the move takes the next of `probabilities_`.
  std::vector<std::uint16_t> codes_;
  std::vector<double> probabilities_{0};
};

}  // namespace arena
