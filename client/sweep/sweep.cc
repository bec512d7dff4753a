#include "client/sweep/sweep.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "client/rpc/play.h"
#include "common/results.h"
#include "common/wire.h"

namespace arena {
namespace {

std::uint64_t Moves(const PlannedMatch& match) {
  return std::uint64_t{match.runs.count} * match.setting->task.num_rounds();
}

// What the threads of one sweep share.
class SweepRunner {
 public:
  SweepRunner(const Connection& connection, std::span<const PlannedMatch> plan,
              const SweepOptions& options)
      : connection_(connection), plan_(plan), options_(options) {
    for (const PlannedMatch& match : plan) total_rounds_ += Moves(match);
  }

  void Work() {
    OnRounds on_rounds;
    if (options_.on_progress) on_rounds = [this](std::size_t rounds) { Count(rounds); };
    try {
      while (const std::optional<std::size_t> index = Claim()) {
        const PlannedMatch& match = plan_[*index];
        Deliver(*index, PlayMatch(connection_, *match.setting, match.runs, on_rounds));
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  // Call once every thread has ended.
  std::vector<v1::Result> TakeResults() {
    if (failure_) std::rethrow_exception(failure_);
    return std::move(results_);
  }

 private:
  std::optional<std::size_t> Claim() {
    const std::scoped_lock lock(mutex_);
    if (failure_ || claimed_ == plan_.size()) return std::nullopt;
    return claimed_++;
  }

  void Count(std::size_t rounds) {
    const std::scoped_lock lock(mutex_);
    const std::uint64_t before = 100 * played_rounds_ / total_rounds_;
    played_rounds_ += rounds;
    const std::uint64_t now = 100 * played_rounds_ / total_rounds_;
    if (now > before) options_.on_progress(static_cast<int>(now));
  }

  // Merges in the plan's order, so that the rounding does not depend on which thread was faster.
  void Deliver(std::size_t index, v1::Result result) {
    const std::scoped_lock lock(mutex_);
    waiting_[index] = std::move(result);
    while (const auto next = waiting_.extract(merged_)) {
      if (options_.on_match) options_.on_match(next.mapped());
      if (merged_ == 0 || plan_[merged_].setting != plan_[merged_ - 1].setting) {
        results_.emplace_back();
      }
      MergeResult(next.mapped(), results_.back());
      ++merged_;
    }
  }

  const Connection& connection_;
  const std::span<const PlannedMatch> plan_;
  const SweepOptions& options_;
  std::uint64_t total_rounds_ = 0;

  std::mutex mutex_;  // Guards everything below.
  std::size_t claimed_ = 0;
  std::size_t merged_ = 0;
  std::uint64_t played_rounds_ = 0;
  std::map<std::size_t, v1::Result> waiting_;
  std::vector<v1::Result> results_;
  std::exception_ptr failure_;
};

// More matches at once than this could pass the server's limit on what one owner holds.
std::size_t MostAtOnce(std::span<const PlannedMatch> plan) {
  std::uint64_t largest = 1;
  for (const PlannedMatch& match : plan) largest = std::max(largest, Moves(match));
  return std::min<std::size_t>(plan.size(), limits::kHeldMovesPerOwner / largest);
}

}  // namespace

std::vector<PlannedMatch> PlanSweep(std::span<const AgentSetting> settings) {
  std::vector<PlannedMatch> plan;
  for (const AgentSetting& setting : settings) {
    for (const RunRange runs : CutIntoMatches(setting)) plan.push_back({&setting, runs});
  }
  return plan;
}

std::vector<v1::Result> PlaySweep(const Connection& connection, std::span<const PlannedMatch> plan,
                                  const SweepOptions& options) {
  SweepRunner runner(connection, plan, options);
  {
    std::vector<std::jthread> threads(std::min<std::size_t>(options.jobs, MostAtOnce(plan)));
    for (std::jthread& thread : threads) thread = std::jthread([&runner] { runner.Work(); });
  }
  return runner.TakeResults();
}

}  // namespace arena
