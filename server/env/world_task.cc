#include "server/env/world_task.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/random.h"
#include "server/env/deck.h"
#include "server/env/limits.h"

namespace arena {
namespace {

class WorldRun final : public Run {
 public:
  WorldRun(const TaskRules& rules, const World& world, const Key& key)
      : episode_(world.new_episode(key)), noise_std_(rules.noise_std), noise_(key, "noise") {
    if (!rules.shuffle_actions) return;
    Deck deck(world.num_actions, world.num_actions, RandomStream(key, "actions"));
    meanings_.resize(world.num_actions);
    for (Action& meaning : meanings_) meaning = deck.Next();
  }

  void Show(std::uint32_t count, std::span<std::byte> contexts) override {
    episode_->Show(count, contexts);
  }

  void Play(std::span<const Action> actions, std::span<double> rewards) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      rewards[i] = WithNoise(Mean(episode_->Next(), actions[i]));
    }
  }

  void Judge(std::span<const Action> actions, std::span<Outcome> outcomes) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const Round round = episode_->Next();
      const double mean = Mean(round, actions[i]);
      outcomes[i] = {.observed = WithNoise(mean),
                     .expected = mean,
                     .best = round.means.best(),
                     .random = round.means.average(),
                     .optimal = actions[i] == kRandomPlay
                                    ? round.means.ShareOfBest()
                                    : static_cast<double>(mean >= round.means.best()),
                     .phase = round.phase};
    }
  }

 private:
  double Mean(const Round& round, Action action) const {
    if (action == kRandomPlay) return round.means.average();
    const std::span<const double> means = round.means.values();
    const std::size_t meaning = meanings_.empty() ? action : meanings_[action];
    return means[meaning - round.label + (meaning < round.label ? means.size() : 0)];
  }

  double WithNoise(double mean) { return mean + noise_std_ * noise_.Normal(); }

  std::unique_ptr<Episode> episode_;
  std::vector<Action> meanings_;  // What each action stands for; empty if they are not shuffled.
  double noise_std_;
  RandomStream noise_;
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

  std::unique_ptr<Run> NewRun(const Key& key) const override {
    return std::make_unique<WorldRun>(rules_, world_, key);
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
