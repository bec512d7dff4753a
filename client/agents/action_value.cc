// Epsilon-greedy play on estimated action values (Sutton and Barto, sections 2.2 to 2.6).

#include <vector>

#include "client/agents/registry.h"
#include "client/explore/links.h"
#include "client/tabular/action_values.h"
#include "client/tabular/lead.h"
#include "client/tabular/tabular_agent.h"

namespace arena {
namespace {

class ActionValueTable {
 public:
  ActionValueTable(std::size_t num_actions, const Params& params)
      : epsilon_(params.Number("eps")),
        estimates_(num_actions, params.Number("q0"),
                   {.alpha = params.Number("alpha"), .unbiased = params.Flag("unbiased")}),
        lead_(estimates_.values()),
        policy_(num_actions) {
    EpsilonGreedy(epsilon_, estimates_.values(), policy_);
  }

  std::span<const double> Policy() const { return policy_; }

  void Learn(std::uint32_t action, double reward) {
    estimates_.Update(action, reward);
    // The policy depends only on which action is best, and few rounds change that.
    if (lead_.Survives(action, estimates_.values())) return;
    lead_ = Lead(estimates_.values());
    EpsilonGreedy(epsilon_, estimates_.values(), policy_);
  }

 private:
  double epsilon_;
  ActionValues estimates_;
  Lead lead_;
  std::vector<double> policy_;
};

const AgentRegistration kActionValue({
    .name = "ActionValue",
    .summary = "Epsilon-greedy on a table of action values for each context",
    .params = {NumberParam("eps", 0.1, "the chance of a random action", 0, 1),
               NumberParam("q0", 0, "each action's initial value", -1e12, 1e12),
               NumberParam("alpha", 0, "a constant step size; 0 takes the sample average", 0, 1),
               FlagParam("unbiased", false, "scale alpha so that q0 is forgotten at once")},
    .lockstep_runs = kTabularLockstepRuns,
    .make = MakeTabularAgent<ActionValueTable>,
});

}  // namespace
}  // namespace arena
