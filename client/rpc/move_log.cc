#include "client/rpc/move_log.h"

#include <algorithm>
#include <limits>

#include "common/wire.h"

namespace arena {

static_assert(2 * kMaxActions <= std::numeric_limits<std::uint16_t>::max());

void MoveLog::Reserve(std::size_t moves) {
  codes_.reserve(moves);
  probabilities_.reserve(moves + 1);
}

void MoveLog::Add(std::span<const std::uint32_t> actions, std::span<const double> probabilities) {
  const std::size_t first = codes_.size();
  std::size_t kept = probabilities_.size();
  double previous = probabilities_.back();
  codes_.resize(first + actions.size());
  probabilities_.resize(kept + actions.size());
  for (std::size_t i = 0; i < actions.size(); ++i) {
    // Writing each one, and keeping only some, spares the CPU a branch that it cannot predict.
    const auto is_new = static_cast<unsigned>(probabilities[i] != previous);
    probabilities_[kept] = previous = probabilities[i];
    kept += is_new;
    codes_[first + i] = 2 * actions[i] + is_new;
  }
  probabilities_.resize(kept);
}

void MoveLog::Replay(std::size_t batch_moves, const OnBatch& on_batch) const {
  std::vector<std::uint32_t> actions;
  std::vector<double> probabilities;
  auto probability = probabilities_.begin();
  for (std::span rest(codes_); !rest.empty(); rest = rest.subspan(actions.size())) {
    actions.clear();
    probabilities.clear();
    for (const std::uint16_t code : rest.first(std::min(batch_moves, rest.size()))) {
      probability += code % 2;
      actions.push_back(code / 2);
      probabilities.push_back(*probability);
    }
    on_batch(actions, probabilities);
  }
}

}  // namespace arena
