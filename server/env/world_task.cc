#include "server/env/world_task.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/random.h"
#include "common/stream_bank.h"
#include "server/env/deck.h"
#include "server/env/limits.h"

namespace arena {
namespace {

StreamBank NoiseBank(const std::vector<Key>& keys) {
  std::vector<RandomStream> streams;
  streams.reserve(keys.size());
  for (const Key& key : keys) streams.emplace_back(key, "noise");
  return {std::move(streams), &RandomStream::FillNormal};
}

class WorldRuns final : public Runs {
 public:
  WorldRuns(const TaskRules& rules, const World& world, const std::vector<Key>& keys)
      : context_bytes_(world.contexts.Bytes()),
        noise_std_(rules.noise_std),
        noise_(NoiseBank(keys)) {
    episodes_.reserve(keys.size());
    for (const Key& key : keys) episodes_.push_back(world.new_episode(key));
    if (!rules.shuffle_actions) return;
    meanings_.reserve(keys.size() * world.num_actions);
    for (const Key& key : keys) {
      Deck deck(world.num_actions, world.num_actions, RandomStream(key, "actions"));
      for (std::uint32_t i = 0; i < world.num_actions; ++i) meanings_.push_back(deck.Next());
    }
  }

  void Show(std::uint32_t count, std::span<std::byte> contexts) override {
    const std::size_t run_bytes = count * context_bytes_;
    if (run_bytes == 0) return;
    for (std::size_t run = 0; run < episodes_.size(); ++run) {
      episodes_[run]->Show(count, contexts.subspan(run * run_bytes, run_bytes));
    }
  }

  void Play(std::span<const Action> actions, std::span<Outcome> outcomes) override {
    for (std::size_t at = 0; at < actions.size();) {
      const std::span<const double> noise = noise_.Next();
      for (std::size_t run = 0; run < noise.size(); ++run, ++at) {
        outcomes[at] = PlayRound(run, actions[at], noise_std_ * noise[run]);
      }
    }
  }

 private:
  Outcome PlayRound(std::size_t run, Action action, double noise) {
    const Round round = episodes_[run]->Next();
    const MeanRewards& means = round.means;
    const bool unplayed = action == kRandomPlay;
    const double mean = unplayed ? means.average() : Mean(run, round, action);
    return {.observed = mean + noise,
            .expected = mean,
            .best = means.best(),
            .random = means.average(),
            .optimal = unplayed ? means.ShareOfBest() : static_cast<double>(mean >= means.best()),
            .phase = round.phase};
  }

  double Mean(std::size_t run, const Round& round, Action action) const {
    const std::span<const double> means = round.means.values();
    const std::size_t meaning = meanings_.empty() ? action : meanings_[run * means.size() + action];
    return means[meaning - round.label + (meaning < round.label ? means.size() : 0)];
  }

  std::size_t context_bytes_;
  double noise_std_;
  StreamBank noise_;
  std::vector<std::unique_ptr<Episode>> episodes_;
  // What each action stands for, as [run][action]; empty if they are not shuffled.
  std::vector<Action> meanings_;
};

// Stored results are filed under this, so its spelling is part of the storage format. It leaves out
// daily_runs, so that a host can change the quota and keep the leaderboard.
std::string Fingerprint(const TaskRules& rules, const World& world) {
  const Key hash = Hash(fmt::format(
      "{} rounds={} noise_std={} shuffle_actions={} practice={} max_batch={} final_runs={} {}",
      rules.name, rules.rounds, rules.noise_std, rules.shuffle_actions, rules.practice,
      rules.max_batch, rules.final_runs, world.definition));
  return ToHex(std::span(hash).first(16));
}

class WorldTask final : public Task {
 public:
  WorldTask(TaskSource source, TaskRules rules, World world)
      : source_(std::move(source)), rules_(std::move(rules)), world_(std::move(world)) {
    const ContextFormat& contexts = world_.contexts;
    spec_.set_name(rules_.name);
    spec_.set_num_actions(world_.num_actions);
    spec_.set_num_rounds(rules_.rounds);
    spec_.mutable_context_shape()->Assign(contexts.shape.begin(), contexts.shape.end());
    spec_.set_dtype(contexts.floats ? "float32" : "uint8");
    spec_.mutable_feature_mean()->Assign(contexts.mean.begin(), contexts.mean.end());
    spec_.mutable_feature_std()->Assign(contexts.deviation.begin(), contexts.deviation.end());
    spec_.set_fingerprint(Fingerprint(rules_, world_));
    spec_.set_max_batch(rules_.max_batch);
    spec_.set_max_runs(std::min({limits::kRunsPerMatch, limits::kMovesPerMatch / rules_.rounds,
                                 limits::kPhasesPerMatch / world_.num_phases}));
    spec_.set_practice(rules_.practice);
    spec_.set_daily_runs(rules_.daily_runs);
    spec_.set_final_runs(rules_.final_runs);
  }

  const v1::TaskSpec& spec() const override { return spec_; }
  const TaskSource& source() const override { return source_; }
  int num_phases() const override { return world_.num_phases; }
  std::size_t context_bytes() const override { return world_.contexts.Bytes(); }

  std::unique_ptr<Runs> NewRuns(const std::vector<Key>& keys) const override {
    return std::make_unique<WorldRuns>(rules_, world_, keys);
  }

 private:
  TaskSource source_;
  TaskRules rules_;
  World world_;
  v1::TaskSpec spec_;
};

}  // namespace

std::shared_ptr<const Task> NewTask(TaskSource source, TaskRules rules, World world) {
  return std::make_shared<WorldTask>(std::move(source), std::move(rules), std::move(world));
}

}  // namespace arena
