#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "client/core/agent.h"
#include "client/core/params.h"
#include "client/explore/sample.h"
#include "client/tabular/context_index.h"
#include "common/stream_bank.h"

namespace arena {

// A round costs these agents far less than a round trip, so many runs should share each one.
inline constexpr int kTabularLockstepRuns = 2000;

// Plays each distinct context of each run as a bandit of its own, with a copy of a table that has:
//   Choice Choose(double draw);
//   void Learn(std::uint32_t action, double reward);
template <typename Table>
class TabularTeam final : public Agent {
 public:
  TabularTeam(const v1::TaskSpec& task, Table blank, std::vector<RandomStream> streams)
      : blank_(std::move(blank)),
        runs_(streams.size()),
        index_(task, runs_),
        draws_(std::move(streams), &RandomStream::FillUniform) {}

  void Act(const ContextBatch& contexts, std::span<std::uint32_t> actions,
           std::span<double> probabilities) override {
    for (std::size_t round = 0; round < contexts.count; ++round) {
      const std::span<const std::size_t> numbers = FindTables(contexts, round);
      const std::span<const double> draws = draws_.Next();
      for (std::size_t run = 0, at = round; run < runs_; ++run, at += contexts.count) {
        const Choice choice = tables_[numbers[run]].Choose(draws[run]);
        actions[at] = choice.action;
        probabilities[at] = choice.probability;
      }
    }
  }

  void Learn(const ContextBatch& contexts, std::span<const std::uint32_t> actions,
             std::span<const double> rewards) override {
    for (std::size_t round = 0; round < contexts.count; ++round) {
      const std::span<const std::size_t> numbers = FindTables(contexts, round);
      for (std::size_t run = 0, at = round; run < runs_; ++run, at += contexts.count) {
        tables_[numbers[run]].Learn(actions[at], rewards[at]);
      }
    }
  }

 private:
  std::span<const std::size_t> FindTables(const ContextBatch& contexts, std::size_t round) {
    const std::span<const std::size_t> numbers = index_.Numbers(contexts, round);
    tables_.resize(index_.size(), blank_);
    return numbers;
  }

  Table blank_;
  std::size_t runs_;
  std::vector<Table> tables_;
  ContextIndex index_;
  StreamBank draws_;
};

// An AgentSpec's `make_team`, for a table built from the number of actions and the parameters.
template <typename Table>
std::unique_ptr<Agent> MakeTabularTeam(const v1::TaskSpec& task, const Params& params,
                                       std::vector<RandomStream> streams) {
  return std::make_unique<TabularTeam<Table>>(task, Table(task.num_actions(), params),
                                              std::move(streams));
}

}  // namespace arena
