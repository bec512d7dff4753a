// Epsilon-greedy play on estimated action values (Sutton and Barto, sections 2.2 to 2.6).

#include <vector>

#include "client/agents/registry.h"
#include "client/explore/links.h"
#include "client/explore/sole_best.h"
#include "client/tabular/action_values.h"
#include "client/tabular/lead.h"
#include "client/tabular/tabular_team.h"

namespace arena {
namespace {

class ActionValueTable {
 public:
  ActionValueTable(std::size_t num_actions, const Params& params)
      : epsilon_(params.Number("eps")),
        estimates_(num_actions, params.Number("q0"),
                   {.alpha = params.Number("alpha"), .unbiased = params.Flag("unbiased")}),
        lead_(estimates_.values()),
        sampler_(epsilon_, num_actions) {}

  Choice Choose(double draw) const {
    if (lead_.leader()) return sampler_.At(*lead_.leader(), draw);
    std::vector<double> policy(estimates_.values().size());
    EpsilonGreedy(epsilon_, estimates_.values(), policy);
    return ActionAt(policy, draw);
  }

  void Learn(std::uint32_t action, double reward) {
    estimates_.Update(action, reward);
    lead_.Follow(action, estimates_.values());
  }

 private:
  double epsilon_;
  ActionValues estimates_;
  Lead lead_;
  SoleBestSampler sampler_;
};

const AgentRegistration kActionValue({
    .name = "ActionValue",
    .summary = "Epsilon-greedy on a table of action values for each context",
    .params = {NumberParam("eps", 0.1, "the chance of a random action", 0, 1),
               NumberParam("q0", 0, "each action's initial value", -1e12, 1e12),
               NumberParam("alpha", 0, "a constant step size; 0 takes the sample average", 0, 1),
               FlagParam("unbiased", false, "scale alpha so that q0 is forgotten at once")},
    .lockstep_runs = kTabularLockstepRuns,
    .make_team = MakeTabularTeam<ActionValueTable>,
});

}  // namespace
}  // namespace arena
