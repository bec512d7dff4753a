#include "client/model/network.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/dropout.h>
#include <torch/nn/modules/linear.h>

#include <filesystem>
#include <future>
#include <iterator>
#include <limits>
#include <vector>

#include "client/model/kernels.h"
#include "client/model/numeric_scope.h"
#include "common/error.h"

namespace arena {
namespace {

namespace nn = torch::nn;

constexpr OptimizerOptions kAdam{.adam = true, .learning_rate = 5e-4};
constexpr OptimizerOptions kSgd{.adam = false, .learning_rate = 1e-2};

RandomStream Stream(int seed) { return {PracticeKey(seed, 0), "test"}; }

struct Batch {
  std::vector<float> features;
  std::vector<std::uint32_t> actions;
  std::vector<double> rewards;
};

// Features take turns at being dense, mostly background, nearly always 0 and always 0.
Batch RandomBatch(const NetworkShape& shape, std::size_t rounds, RandomStream& random) {
  Batch batch;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (int feature = 0; feature < shape.context[0]; ++feature) {
      const double draw = random.Normal();
      const std::array kinds{draw, draw > 1 ? draw : -0.4, draw > 2 ? draw : 0, 0.0};
      batch.features.push_back(static_cast<float>(kinds.at(feature % kinds.size())));
    }
    batch.actions.push_back(random.Below(shape.actions));
    batch.rewards.push_back(random.Normal());
  }
  return batch;
}

std::vector<double> Predictions(RewardModel& model, const NetworkShape& shape, const Batch& batch) {
  std::vector<double> values(batch.actions.size() * shape.actions);
  model.SetBatch(batch.features);
  model.Predict(values);
  return values;
}

nn::Sequential SeededMlp(const NetworkShape& shape) {
  const NumericScope scope;
  at::manual_seed(1);
  return Mlp(shape);
}

void ExpectTunedStepMatchesAutograd(const NetworkShape& shape, OptimizerOptions optimizer) {
  constexpr double kTolerance = 1e-5;  // A fiftieth of one step of Adam.
  RandomStream random = Stream(1);
  const nn::Sequential tuned_module = SeededMlp(shape);
  const nn::Sequential oracle_module = SeededMlp(shape);
  const auto tuned = MakeTunedModel(tuned_module, optimizer);
  const auto oracle = MakeAutogradModel(oracle_module, shape, optimizer, random);
  for (const std::size_t rounds : {16, 1, 7, 64, 16}) {
    const Batch batch = RandomBatch(shape, rounds, random);
    ASSERT_THAT(
        Predictions(*tuned, shape, batch),
        testing::Pointwise(testing::DoubleNear(kTolerance), Predictions(*oracle, shape, batch)));
    for (int step = 0; step < 4; ++step) {
      ASSERT_NEAR(tuned->TrainStep(batch.actions, batch.rewards),
                  oracle->TrainStep(batch.actions, batch.rewards), kTolerance);
    }
  }
  for (const auto& parameter : tuned_module->named_parameters()) {
    const at::Tensor difference = *parameter - oracle_module->named_parameters()[parameter.key()];
    EXPECT_LT(difference.abs().max().item<double>(), kTolerance) << parameter.key();
  }
}

// The parameter is a Highway target.
class TunedStep : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static void ExpectEveryShapeMatches(OptimizerOptions optimizer) {
    for (const NetworkShape& shape : std::vector<NetworkShape>{{{784}, {32}, 4},
                                                               {{13}, {100}, 3},
                                                               {{50}, {64, 32}, 10},
                                                               {{17}, {15, 17, 9}, 33},
                                                               {{1}, {1}, 2}}) {
      SCOPED_TRACE(testing::PrintToString(shape.hidden));
      ExpectTunedStepMatchesAutograd(shape, optimizer);
    }
  }
};

TEST_P(TunedStep, MatchesAutogradWithAdam) { ExpectEveryShapeMatches(kAdam); }
TEST_P(TunedStep, MatchesAutogradWithSgd) { ExpectEveryShapeMatches(kSgd); }

INSTANTIATE_TEST_SUITE_P(EveryTarget, TunedStep, testing::ValuesIn(KernelTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST(TunedModel, LeavesTheModuleItsTrainedWeights) {
  const NetworkShape shape{{5}, {8}, 2};
  RandomStream random = Stream(1);
  const Batch batch = RandomBatch(shape, 4, random);
  const nn::Sequential module = SeededMlp(shape);
  auto model = MakeTunedModel(module, kSgd);
  model->SetBatch(batch.features);
  model->TrainStep(batch.actions, batch.rewards);
  const std::vector<double> trained = Predictions(*model, shape, batch);
  model = MakeAutogradModel(module, shape, kSgd, random);
  EXPECT_THAT(Predictions(*model, shape, batch),
              testing::Pointwise(testing::DoubleNear(1e-6), trained));
}

const NetworkRegistration kDropout("dropout", [](const NetworkShape& shape) {
  return nn::Sequential(nn::Dropout(0.5), nn::Linear(shape.context[0], shape.actions));
});

const NetworkRegistration kOneOutput("one-output", [](const NetworkShape& shape) {
  return nn::Sequential(nn::Linear(shape.context[0], 1));
});

std::vector<double> Train(const std::string& network, const NetworkShape& shape, int seed,
                          int steps) {
  RandomStream random = Stream(seed);
  const auto model = MakeNetworkModel(network, shape, kAdam, random);
  random = Stream(0);
  const Batch batch = RandomBatch(shape, 16, random);
  model->SetBatch(batch.features);
  for (int step = 0; step < steps; ++step) model->TrainStep(batch.actions, batch.rewards);
  return Predictions(*model, shape, batch);
}

TEST(Network, DependsOnItsStreamAndNotOnOtherThreads) {
  const NetworkShape shape{{200}, {64}, 3};
  for (const char* network : {"mlp", "dropout"}) {
    std::vector<std::future<std::vector<double>>> runs;
    runs.reserve(4);
    for (int seed = 0; seed < 4; ++seed) {
      runs.push_back(std::async(std::launch::async, Train, network, shape, seed, 100));
    }
    for (int seed = 0; seed < 4; ++seed) {
      EXPECT_EQ(runs[seed].get(), Train(network, shape, seed, 100)) << network;
    }
    EXPECT_NE(Train(network, shape, 0, 0), Train(network, shape, 1, 0));
  }
}

TEST(Network, StartsNoThreads) {
  const auto count_threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  std::async(std::launch::async, [&] {
    const auto before = count_threads();
    Train("dropout", {{4000}, {}, 100}, 0, 1);
    EXPECT_LE(count_threads(), before);
  }).get();
}

TEST(Network, RefusesAnOutputOfTheWrongShape) {
  EXPECT_THAT([] { Train("one-output", {{5}, {}, 3}, 0, 0); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("shape [16, 1]")));
}

TEST(Network, RefusesANameThatIsTaken) { EXPECT_THROW(NetworkRegistration("MLP", Mlp), Error); }

TEST(Network, RefusesASizeThatCouldExhaustMemory) {
  EXPECT_THAT([] { Mlp({{100'000}, {8192}, 2}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("lower `hidden`")));
}

TEST(NumericScope, FlushesDenormalsOnlyWhileItLives) {
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  volatile float half = 1;
  {
    const NumericScope scope;
    half = smallest_normal / 2;
  }
  EXPECT_EQ(half, 0);
  EXPECT_GT(smallest_normal / 2, 0);
}

}  // namespace
}  // namespace arena
