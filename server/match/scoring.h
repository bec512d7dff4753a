#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>

#include "arena/v1/arena.pb.h"
#include "server/match/plan.h"

namespace arena {

// Adds up the outcomes of a match's runs, which may take turns in any order. Not thread-safe.
class Scorer {
 public:
  explicit Scorer(const MatchPlan& plan);
  ~Scorer();

  // About how much memory it takes.
  static std::size_t Bytes(const MatchPlan& plan);

  // Counts the same `rounds` rounds of one or more runs in a row, laid out [run][round].
  void Add(std::uint32_t first_run, std::uint32_t rounds_before, std::uint32_t rounds,
           std::span<const Outcome> outcomes);

  // Call it once every round of every run is played.
  v1::Result Result(const v1::Start& start) const;

 private:
  struct Tallies;
  std::unique_ptr<Tallies> tallies_;
};

// Scores a match by replaying `actions`, which are ordered as in Moves. Rounds that they do not
// reach count as uniformly random play, and make the runs abandoned.
v1::Result ScoreMatch(const MatchPlan& plan, std::span<const Action> actions,
                      const std::stop_token& stop = {});

// An upper bound on the size of a result, less its names.
std::size_t MaxResultBytes(const Task& task, std::uint32_t runs);

}  // namespace arena
