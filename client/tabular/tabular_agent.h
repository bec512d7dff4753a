#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "client/core/agent.h"
#include "client/core/features.h"
#include "client/core/params.h"
#include "client/explore/sample.h"
#include "client/tabular/context_index.h"
#include "common/random.h"

namespace arena {

// A round costs these agents far less than a round trip, so many runs should share each one.
inline constexpr int kTabularLockstepRuns = 2000;

// Plays each distinct context as a bandit of its own, with its own copy of a table that has:
//   std::span<const double> Policy();
//   void Learn(std::uint32_t action, double reward);
template <typename Table>
class TabularAgent final : public Agent {
 public:
  TabularAgent(const v1::TaskSpec& task, Table blank, const RandomStream& random)
      : blank_(std::move(blank)), random_(random) {
    if (ContextBytes(task) > 0) index_ = std::make_unique<ContextIndex>(task);
  }

  void Act(const ContextBatch& contexts, std::span<std::uint32_t> actions,
           std::span<double> probabilities) override {
    for (std::size_t round = 0; round < contexts.count; ++round) {
      const Choice choice = SampleAction(TableFor(contexts, round).Policy(), random_);
      actions[round] = choice.action;
      probabilities[round] = choice.probability;
    }
  }

  void Learn(const ContextBatch& contexts, std::span<const std::uint32_t> actions,
             std::span<const double> rewards) override {
    for (std::size_t round = 0; round < contexts.count; ++round) {
      TableFor(contexts, round).Learn(actions[round], rewards[round]);
    }
  }

 private:
  Table& TableFor(const ContextBatch& contexts, std::size_t round) {
    return index_ ? FindTable(contexts, round) : blank_;
  }

  Table& FindTable(const ContextBatch& contexts, std::size_t round) {
    const std::size_t number = index_->Number(contexts, round);
    if (number == tables_.size()) tables_.push_back(blank_);
    return tables_[number];
  }

  std::unique_ptr<ContextIndex> index_;  // Null if the task has no context.
  Table blank_;                          // Without a context, this is the one table.
  RandomStream random_;
  std::vector<Table> tables_;
};

// An AgentSpec's `make`, for a table that is built from the number of actions and the parameters.
template <typename Table>
std::unique_ptr<Agent> MakeTabularAgent(const v1::TaskSpec& task, const Params& params,
                                        const RandomStream& random) {
  return std::make_unique<TabularAgent<Table>>(task, Table(task.num_actions(), params), random);
}

}  // namespace arena
