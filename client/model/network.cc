#include "client/model/network.h"

#include <ATen/CPUGeneratorImpl.h>
#include <absl/strings/ascii.h>
#include <fmt/ranges.h>
#include <torch/nn/modules/activation.h>
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>
#include <torch/optim/sgd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <utility>

#include "client/model/limits.h"
#include "client/model/numeric_scope.h"
#include "client/model/tuned_mlp.h"
#include "common/error.h"

namespace arena {
namespace {

namespace nn = torch::nn;

constexpr std::string_view kMlp = "mlp";

std::map<std::string, NetworkFactory, std::less<>>& Networks() {
  static std::map<std::string, NetworkFactory, std::less<>> networks{{std::string(kMlp), Mlp}};
  return networks;
}

// Modules draw from one generator that every thread shares. This takes sole use of it and seeds it.
class GeneratorLease {
 public:
  explicit GeneratorLease(std::uint64_t seed) : lock_(Mutex()) {
    generator_.set_current_seed(seed);
    seeded_state_ = generator_.get_state();
  }

  bool WasUsed() const { return !generator_.get_state().equal(seeded_state_); }

 private:
  static std::mutex& Mutex() {
    static std::mutex mutex;
    return mutex;
  }

  std::scoped_lock<std::mutex> lock_;
  at::Generator generator_ = at::detail::getDefaultCPUGenerator();
  at::Tensor seeded_state_;
};

template <typename T>
at::Tensor CopyToTensor(std::span<const T> values, at::ScalarType type) {
  return at::from_blob(const_cast<T*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<T>::value)
      .to(type, /*non_blocking=*/false, /*copy=*/true);
}

class AutogradModel : public RewardModel {
 public:
  AutogradModel(nn::Sequential module, NetworkShape shape, OptimizerOptions optimizer,
                std::uint64_t seed)
      : module_(std::move(module)), shape_(std::move(shape)), next_seed_(seed) {
    if (optimizer.adam) {
      optimizer_ =
          std::make_unique<torch::optim::Adam>(module_->parameters(), optimizer.learning_rate);
    } else {
      optimizer_ =
          std::make_unique<torch::optim::SGD>(module_->parameters(), optimizer.learning_rate);
    }
  }

  void SetBatch(std::span<const float> features) override {
    const NumericScope scope;
    contexts_ = CopyToTensor(features, at::kFloat)
                    .view({-1, c10::multiply_integers(shape_.context)})
                    .unflatten(1, shape_.context);
  }

  void Predict(std::span<double> values) override {
    const NumericScope scope;
    const torch::NoGradGuard no_gradients;
    module_->eval();
    at::from_blob(values.data(), {contexts_.size(0), shape_.actions}, at::kDouble)
        .copy_(Forward(draws_when_predicting_));
  }

  double TrainStep(std::span<const std::uint32_t> actions,
                   std::span<const double> rewards) override {
    const NumericScope scope;
    module_->train();
    const at::Tensor chosen =
        Forward(draws_when_training_).gather(1, CopyToTensor(actions, at::kLong).unsqueeze(1));
    const at::Tensor loss = at::mse_loss(chosen.squeeze(1), CopyToTensor(rewards, at::kFloat));
    optimizer_->zero_grad();
    loss.backward();
    optimizer_->step();
    return loss.item<double>();
  }

 private:
  // Only a module that draws as it runs, as dropout does, goes on waiting for the generator.
  at::Tensor Forward(bool& draws) {
    std::optional<GeneratorLease> lease;
    if (draws) lease.emplace(next_seed_++);
    at::Tensor values = module_->forward(contexts_);
    draws = lease && lease->WasUsed();
    if (!values.sizes().equals({contexts_.size(0), shape_.actions})) {
      throw InvalidArgument("the network's output has shape {}; it must be [{} rounds, {} actions]",
                            values.sizes().vec(), contexts_.size(0), shape_.actions);
    }
    return values;
  }

  nn::Sequential module_;
  NetworkShape shape_;
  std::unique_ptr<torch::optim::Optimizer> optimizer_;
  at::Tensor contexts_;
  std::uint64_t next_seed_;
  bool draws_when_predicting_ = true;
  bool draws_when_training_ = true;
};

// The tuned step and the module share one copy of the weights: for as long as this lives, the
// module's parameters are views of the matrices that the kernels work on.
class TunedModule : public TunedMlp {
 public:
  // `parameters` holds each layer's weight and then its bias.
  TunedModule(std::vector<at::Tensor> parameters, OptimizerOptions optimizer)
      : TunedMlp(LayerSizes(parameters), optimizer), parameters_(std::move(parameters)) {
    for (std::size_t layer = 0; 2 * layer < parameters_.size(); ++layer) {
      Matrix& matrix = weights(layer);
      const auto rows = static_cast<std::int64_t>(matrix.rows());
      const auto columns = static_cast<std::int64_t>(matrix.columns());
      const auto stride = static_cast<std::int64_t>(matrix.stride());
      const at::Tensor view = at::from_blob(matrix.data(), {rows, columns}, {stride, 1});
      MoveInto(view.slice(0, 0, -1).t(), parameters_[2 * layer]);
      MoveInto(view[-1], parameters_[2 * layer + 1]);
    }
  }

  ~TunedModule() override {
    for (const at::Tensor& parameter : parameters_) parameter.set_data(parameter.detach().clone());
  }

 private:
  static std::vector<std::size_t> LayerSizes(std::span<const at::Tensor> parameters) {
    std::vector<std::size_t> sizes{static_cast<std::size_t>(parameters.front().size(1))};
    for (std::size_t i = 0; i < parameters.size(); i += 2) sizes.push_back(parameters[i].size(0));
    return sizes;
  }

  static void MoveInto(const at::Tensor& view, const at::Tensor& parameter) {
    parameter.set_data(view.copy_(parameter.detach()));
  }

  std::vector<at::Tensor> parameters_;
};

}  // namespace

NetworkRegistration::NetworkRegistration(std::string_view name, NetworkFactory factory) {
  if (!Networks().emplace(absl::AsciiStrToLower(name), std::move(factory)).second) {
    throw InvalidArgument("two networks are named {:?}", name);
  }
}

std::vector<std::string> NetworkNames() {
  const auto names = std::views::keys(Networks());
  return {names.begin(), names.end()};
}

nn::Sequential Mlp(const NetworkShape& shape) {
  nn::Sequential layers(nn::Flatten{});
  std::int64_t inputs = c10::multiply_integers(shape.context);
  double bytes = 0;
  const auto add_dense_layer = [&](std::int64_t outputs) {
    // Each weight comes with a gradient and two moments.
    bytes += 4 * sizeof(float) * static_cast<double>(inputs * outputs);
    CheckModelSize(bytes, "lower `hidden`");
    layers->push_back(nn::Linear(std::exchange(inputs, outputs), outputs));
  };
  for (const std::int64_t units : shape.hidden) {
    add_dense_layer(units);
    layers->push_back(nn::ReLU());
  }
  add_dense_layer(shape.actions);
  return layers;
}

std::unique_ptr<RewardModel> MakeNetworkModel(std::string_view name, const NetworkShape& shape,
                                              OptimizerOptions optimizer, RandomStream& random) {
  const nn::Sequential module = [&] {
    const NumericScope scope;
    const GeneratorLease lease(random.Bits());
    return Networks().at(std::string(name))(shape);
  }();
  return name == kMlp ? MakeTunedModel(module, optimizer)
                      : MakeAutogradModel(module, shape, optimizer, random);
}

std::unique_ptr<RewardModel> MakeTunedModel(const nn::Sequential& mlp, OptimizerOptions optimizer) {
  const NumericScope scope;
  return std::make_unique<TunedModule>(mlp->parameters(), optimizer);
}

std::unique_ptr<RewardModel> MakeAutogradModel(const nn::Sequential& module,
                                               const NetworkShape& shape,
                                               OptimizerOptions optimizer, RandomStream& random) {
  return std::make_unique<AutogradModel>(module, shape, optimizer, random.Bits());
}

}  // namespace arena
