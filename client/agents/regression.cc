// The regression agent. Greedy, EG, BE and SquareCB differ only in their link function.
//
//   for each batch of N contexts x:
//     1. predict every action's reward:  f(x)
//     2. turn that into probabilities:   p = link(f(x))
//     3. draw an action a from p, play it and observe the reward r
//     4. take M optimiser steps on the batch's mean of (f(x)[a] - r)^2
#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "client/agents/network_params.h"
#include "client/agents/registry.h"
#include "client/core/features.h"
#include "client/explore/links.h"
#include "client/explore/sample.h"
#include "client/model/limits.h"
#include "client/model/network.h"

namespace arena {
namespace {

constexpr std::string_view kIfDiverged = "lower `lr`";

std::unique_ptr<RewardModel> MakeModel(const v1::TaskSpec& task, const Params& params,
                                       RandomStream& random) {
  NetworkShape shape{.context = {task.context_shape().begin(), task.context_shape().end()},
                     .hidden = ParseLayers(params.Text("hidden")),
                     .actions = task.num_actions()};
  if (NumFeatures(task) == 0) shape.context = {1};
  const OptimizerOptions optimizer{.adam = params.Text("optimizer") == "adam",
                                   .learning_rate = params.Number("lr")};
  return MakeNetworkModel(params.Text("model"), shape, optimizer, random);
}

class RegressionAgent : public Agent {
 public:
  RegressionAgent(const v1::TaskSpec& task, const Params& params, Link link, RandomStream random)
      : random_(random),
        reader_(task, FeatureReader::Scaling::kStandardized),
        model_(MakeModel(task, params, random_)),
        link_(std::move(link)),
        steps_(params.Integer("steps")),
        distribution_(task.num_actions()) {}

  void Act(const ContextBatch& contexts, std::span<std::uint32_t> actions,
           std::span<double> probabilities) override {
    const std::size_t num_actions = distribution_.size();
    values_.resize(contexts.count * num_actions);
    model_->SetBatch(Features(contexts));
    model_->Predict(values_);  // 1
    CheckNotDiverged(values_, kIfDiverged);
    for (std::size_t round = 0; round < contexts.count; ++round) {
      link_(std::span(values_).subspan(round * num_actions, num_actions), distribution_);  // 2
      const Choice choice = SampleAction(distribution_, random_);                          // 3
      actions[round] = choice.action;
      probabilities[round] = choice.probability;
    }
  }

  void Learn(const ContextBatch& /*contexts*/, std::span<const std::uint32_t> actions,
             std::span<const double> rewards) override {
    for (int step = 0; step < steps_; ++step) loss_ = model_->TrainStep(actions, rewards);  // 4
    CheckNotDiverged({&loss_, 1}, kIfDiverged);
  }

  std::map<std::string, double> Metrics() const override { return {{"final_loss", loss_}}; }

 private:
  // Where the task has no contexts, the network sees one feature that is always 1.
  std::span<const float> Features(const ContextBatch& contexts) {
    features_.resize(contexts.count * std::max<std::size_t>(reader_.num_features(), 1), 1);
    reader_.Read(contexts, features_);
    return features_;
  }

  RandomStream random_;
  FeatureReader reader_;
  std::unique_ptr<RewardModel> model_;
  Link link_;
  int steps_;
  double loss_ = 0;
  std::vector<float> features_;       // [round][feature]
  std::vector<double> values_;        // [round][action]
  std::vector<double> distribution_;  // [action]
};

AgentSpec RegressionSpec(std::string name, std::string summary, std::vector<ParamSpec> params,
                         Link (*make_link)(const Params&)) {
  params.insert(
      params.end(),
      {BatchParam(), IntegerParam("steps", 10, "optimiser steps on each batch", 1, 10'000),
       NumberParam("lr", 5e-4, "learning rate", 0, 1000),
       ChoiceParam("optimizer", {"adam", "sgd"}, "adam or sgd"), ModelParam(), HiddenParam()});
  return {.name = std::move(name),
          .summary = std::move(summary),
          .params = std::move(params),
          .lockstep_runs = 8,
          .make = [make_link](const v1::TaskSpec& task, const Params& given, RandomStream random) {
            return std::make_unique<RegressionAgent>(task, given, make_link(given), random);
          }};
}

const AgentRegistration kGreedy(
    RegressionSpec("Greedy", "Plays the action that its network rates best", {},
                   [](const Params& /*params*/) -> Link { return Greedy; }));

const AgentRegistration kEpsilonGreedy(
    RegressionSpec("EG", "Epsilon-greedy on a network's values",
                   {NumberParam("eps", 0.03, "share of rounds played at random", 0, 1)},
                   [](const Params& params) -> Link {
                     return std::bind_front(EpsilonGreedy, params.Number("eps"));
                   }));

const AgentRegistration kBoltzmann(
    RegressionSpec("BE", "Boltzmann exploration: the softmax of a network's values",
                   {NumberParam("lambda", 10, "inverse temperature; higher explores less")},
                   [](const Params& params) -> Link {
                     return std::bind_front(Boltzmann, params.Number("lambda"));
                   }));

const AgentRegistration kSquareCb(RegressionSpec(
    "SquareCB", "Explores in inverse proportion to a network's gaps (Foster and Rakhlin, 2020)",
    {NumberParam("gamma", 400, "weight of a gap; higher explores less")},
    [](const Params& params) -> Link {
      return std::bind_front(InverseGap, params.Number("gamma"));
    }));

}  // namespace
}  // namespace arena
