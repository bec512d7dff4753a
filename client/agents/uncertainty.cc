// The agents that explore where their model is unsure: two models, times two rules.
//
//                             upper confidence bound   Thompson sampling
//   ridge regression          LinUCB                   LinTS
//   network and its tangent   NeuralUCB                NeuralTS
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "client/agents/network_params.h"
#include "client/agents/registry.h"
#include "client/explore/beliefs.h"
#include "client/model/limits.h"
#include "client/model/ridge.h"
#include "client/model/tangent_network.h"
#include "client/model/unit_features.h"

namespace arena {
namespace {

struct ModelKind {
  std::unique_ptr<UncertainModel> (*make)(const UncertainModelOptions&, const Params&,
                                          RandomStream&);
  float intercept;  // The constant feature.
};

class UncertaintyAgent : public Agent {
 public:
  // The rule sees the model's deviations times `scale`.
  UncertaintyAgent(const v1::TaskSpec& task, const Params& params, ModelKind kind, BeliefRule rule,
                   double scale, RandomStream random)
      : random_(random),
        features_(task, kind.intercept),
        model_(kind.make({.features = features_.size(),
                          .actions = task.num_actions(),
                          .rounds = task.num_rounds(),
                          .lambda = params.Number("lambda"),
                          .discount = params.Number("discount")},
                         params, random_)),
        rule_(rule),
        scale_(scale),
        scratch_(task.num_actions()) {}

  void Act(const ContextBatch& contexts, std::span<std::uint32_t> actions,
           std::span<double> probabilities) override {
    const std::size_t num_actions = scratch_.size();
    means_.resize(contexts.count * num_actions);
    deviations_.resize(means_.size());
    model_->Estimate(features_.Read(contexts), means_, deviations_);
    for (double& deviation : deviations_) deviation *= scale_;
    CheckNotDiverged(means_, "raise `lambda`");
    CheckNotDiverged(deviations_, "raise `lambda`");
    for (std::size_t round = 0; round < contexts.count; ++round) {
      const Beliefs beliefs{std::span(means_).subspan(round * num_actions, num_actions),
                            std::span(deviations_).subspan(round * num_actions, num_actions)};
      const Choice choice = rule_(beliefs, scratch_, random_);
      actions[round] = choice.action;
      probabilities[round] = choice.probability;
    }
  }

  void Learn(const ContextBatch& /*contexts*/, std::span<const std::uint32_t> actions,
             std::span<const double> rewards) override {
    model_->Update(actions, rewards);
  }

 private:
  RandomStream random_;
  UnitFeatures features_;
  std::unique_ptr<UncertainModel> model_;
  BeliefRule rule_;
  double scale_;
  std::vector<double> means_;       // [round][action]
  std::vector<double> deviations_;  // [round][action]
  std::vector<double> scratch_;     // [action]
};

std::vector<ParamSpec> SharedParams(ParamSpec scale, double lambda) {
  return {std::move(scale), NumberParam("lambda", lambda, "weight of the regulariser", 1e-6, 1e6),
          NumberParam("discount", 1, "factor on past rounds' weight each round; 1 forgets nothing",
                      0, 1),
          BatchParam()};
}

std::vector<ParamSpec> NeuralParams(ParamSpec scale) {
  std::vector<ParamSpec> params = SharedParams(std::move(scale), 0.01);
  params.push_back(IntegerParam("hidden", 100, "hidden units; an even number", 2, 8192));
  params.push_back(
      IntegerParam("steps", 10, "past rounds replayed for each round played", 1, 10'000));
  params.push_back(NumberParam("lr", 0.3, "learning rate, times the hidden units", 0, 1000));
  return params;
}

std::unique_ptr<UncertainModel> MakeLinear(const UncertainModelOptions& options,
                                           const Params& /*params*/, RandomStream& /*random*/) {
  return MakeRidgeModel(options);
}

std::unique_ptr<UncertainModel> MakeNeural(const UncertainModelOptions& options,
                                           const Params& params, RandomStream& random) {
  const TangentNetwork::Training training{
      .hidden = static_cast<std::size_t>(params.Integer("hidden")),
      .steps = static_cast<std::size_t>(params.Integer("steps")),
      .learning_rate = params.Number("lr")};
  return std::make_unique<TangentNetwork>(options, training, random);
}

constexpr ModelKind kLinear{MakeLinear, 1};
// All contexts share the intercept, so a large one would slow gradient descent.
constexpr ModelKind kNeural{MakeNeural, 0.1};

ParamSpec ScaleParam(std::string name, double default_value) {
  return NumberParam(std::move(name), default_value,
                     "scale of the uncertainty; higher explores more", 0, 1e6);
}

const AgentRegistration kLinUcb({
    .name = "LinUCB",
    .summary = "Optimism on a linear model per action (Li, Chu, Langford and Schapire, 2010)",
    .params = SharedParams(ScaleParam("alpha", 0.5), 1),
    .make =
        [](const v1::TaskSpec& task, const Params& params, RandomStream random) {
          return std::make_unique<UncertaintyAgent>(task, params, kLinear, UpperConfidenceBound,
                                                    params.Number("alpha"), random);
        },
});

const AgentRegistration kLinTs({
    .name = "LinTS",
    .summary = "Thompson sampling on a linear model per action (Agrawal and Goyal, 2013)",
    .params = SharedParams(ScaleParam("nu", 0.1), 1),
    .make =
        [](const v1::TaskSpec& task, const Params& params, RandomStream random) {
          return std::make_unique<UncertaintyAgent>(task, params, kLinear, ThompsonSample,
                                                    params.Number("nu"), random);
        },
});

const AgentRegistration kNeuralUcb({
    .name = "NeuralUCB",
    .summary = "Optimism on a network, with a diagonal covariance (Zhou, Li and Gu, 2020)",
    .params = NeuralParams(ScaleParam("gamma", 0.05)),
    .make =
        [](const v1::TaskSpec& task, const Params& params, RandomStream random) {
          return std::make_unique<UncertaintyAgent>(task, params, kNeural, UpperConfidenceBound,
                                                    params.Number("gamma"), random);
        },
});

const AgentRegistration kNeuralTs({
    .name = "NeuralTS",
    .summary = "Thompson sampling on a network, with a diagonal covariance (Zhang et al., 2021)",
    .params = NeuralParams(ScaleParam("nu", 0.1)),
    .make =
        [](const v1::TaskSpec& task, const Params& params, RandomStream random) {
          // This paper puts lambda inside the variance.
          const double scale = params.Number("nu") * std::sqrt(params.Number("lambda"));
          return std::make_unique<UncertaintyAgent>(task, params, kNeural, ThompsonSample, scale,
                                                    random);
        },
});

}  // namespace
}  // namespace arena
