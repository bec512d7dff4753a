#include <iostream>

#include "client/explore/links.h"
#include "client/explore/sample.h"
#include "client/rpc/play.h"

// Draws from a softmax of each action's mean reward. Its batches are single rounds, the default.
class Softmax : public arena::Agent {
 public:
  Softmax(const arena::v1::TaskSpec& task, arena::RandomStream random)
      : means_(task.num_actions()), counts_(task.num_actions()), random_(random) {}

  void Act(const arena::ContextBatch& /*contexts*/, std::span<std::uint32_t> actions,
           std::span<double> probabilities) override {
    std::vector<double> distribution(means_.size());
    arena::Boltzmann(4, means_, distribution);
    const arena::Choice choice = arena::SampleAction(distribution, random_);
    actions[0] = choice.action;
    probabilities[0] = choice.probability;
  }

  void Learn(const arena::ContextBatch& /*contexts*/, std::span<const std::uint32_t> actions,
             std::span<const double> rewards) override {
    means_[actions[0]] += (rewards[0] - means_[actions[0]]) / ++counts_[actions[0]];
  }

 private:
  std::vector<double> means_, counts_;
  arena::RandomStream random_;
};

int main() try {
  const auto make = [](const auto& task, const auto& /*params*/, auto random) {
    return std::make_unique<Softmax>(task, random);
  };
  const arena::AgentSpec spec{.name = "Softmax", .lockstep_runs = 100, .make = make};
  const auto result = arena::Play(arena::Connection(), spec, {.task = "testbed", .runs = 100});
  std::cout << "regret " << result.regret() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
