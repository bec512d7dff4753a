#include "client/model/ridge.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/cholesky_inverse.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <vector>

#include "client/model/limits.h"
#include "client/model/numeric_scope.h"

namespace arena {
namespace {

constexpr double kForgetAt = 0.9;

class RidgeModel : public UncertainModel {
 public:
  explicit RidgeModel(const UncertainModelOptions& options)
      : options_(options), width_(static_cast<std::int64_t>(options.features)) {
    const double matrices = static_cast<double>(options.actions) * (Forgets() ? 2 : 1);
    CheckModelSize(matrices * std::pow(width_, 2) * sizeof(double),
                   "the task has too many features and actions for a linear agent");
    const NumericScope scope;
    arms_.resize(options.actions);
    for (Arm& arm : arms_) {
      arm.inverse = at::eye(width_, at::kDouble).div_(options.lambda);
      arm.reward_sum = at::zeros(width_, at::kDouble);
      if (Forgets()) arm.outer_sum = at::zeros({width_, width_}, at::kDouble);
    }
  }

  void Estimate(std::span<const float> features, std::span<double> means,
                std::span<double> deviations) override {
    const NumericScope scope;
    const std::int64_t rounds = std::ssize(features) / width_;
    contexts_ =
        at::from_blob(const_cast<float*>(features.data()), {rounds, width_}).to(at::kDouble);
    const auto column = [&](std::span<double> table, std::size_t action) {
      return at::from_blob(&table[action], {rounds}, {std::ssize(arms_)}, at::kDouble);
    };
    for (std::size_t action = 0; action < arms_.size(); ++action) {
      Arm& arm = arms_[action];
      arm.gains = contexts_.mm(arm.inverse);
      column(means, action).copy_(arm.gains.mv(arm.reward_sum));
      column(deviations, action).copy_(arm.gains.mul(contexts_).sum(1).sqrt_());
    }
  }

  void Update(std::span<const std::uint32_t> actions, std::span<const double> rewards) override {
    const NumericScope scope;
    std::vector<std::vector<std::int64_t>> rounds_of(arms_.size());
    for (std::int64_t round = 0; round < std::ssize(actions); ++round) {
      rounds_of[actions[round]].push_back(round);
    }
    const at::Tensor all_rewards = at::tensor(at::ArrayRef(rewards.data(), rewards.size()));
    for (std::size_t action = 0; action < arms_.size(); ++action) {
      if (rounds_of[action].empty()) continue;
      const at::Tensor rounds = at::tensor(rounds_of[action]);
      Absorb(arms_[action], rounds, all_rewards.index_select(0, rounds));
    }
    pending_discount_ *= std::pow(options_.discount, actions.size());
    if (pending_discount_ <= kForgetAt) Forget();
  }

 private:
  struct Arm {
    at::Tensor inverse;     // A^-1
    at::Tensor reward_sum;  // b
    at::Tensor outer_sum;   // A - lambda I; kept only if there is a discount.
    at::Tensor gains;       // X A^-1, for the batch X.
  };

  bool Forgets() const { return options_.discount < 1; }

  // Woodbury's identity: with G = X A^-1 and L L' = I + G X', A^-1 loses (L^-1 G)' (L^-1 G).
  void Absorb(Arm& arm, const at::Tensor& rounds, const at::Tensor& rewards) const {
    const at::Tensor contexts = contexts_.index_select(0, rounds);
    const at::Tensor gains = arm.gains.index_select(0, rounds);
    const at::Tensor factor = at::linalg_cholesky(PlusIdentity(gains.mm(contexts.t()), 1));
    const at::Tensor loss = at::linalg_solve_triangular(factor, gains, /*upper=*/false);
    arm.inverse.addmm_(loss.t(), loss, /*beta=*/1, /*alpha=*/-1);
    arm.reward_sum.addmv_(contexts.t(), rewards);
    if (Forgets()) arm.outer_sum.addmm_(contexts.t(), contexts);
  }

  void Forget() {
    for (Arm& arm : arms_) {
      arm.reward_sum.mul_(pending_discount_);
      arm.outer_sum.mul_(pending_discount_);
      const at::Tensor regularized = PlusIdentity(arm.outer_sum.clone(), options_.lambda);
      arm.inverse = at::cholesky_inverse(at::linalg_cholesky(regularized));
    }
    pending_discount_ = 1;
  }

  static at::Tensor PlusIdentity(at::Tensor matrix, double times) {
    matrix.diagonal().add_(times);
    return matrix;
  }

  UncertainModelOptions options_;
  std::int64_t width_;
  std::vector<Arm> arms_;
  at::Tensor contexts_;
  double pending_discount_ = 1;
};

}  // namespace

std::unique_ptr<UncertainModel> MakeRidgeModel(const UncertainModelOptions& options) {
  return std::make_unique<RidgeModel>(options);
}

}  // namespace arena
