#include "client/agents/registry.h"

#include <absl/strings/match.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "common/error.h"

namespace arena {
namespace {

std::vector<AgentSpec>& Registry() {
  static std::vector<AgentSpec> agents;
  return agents;
}

}  // namespace

AgentRegistration::AgentRegistration(AgentSpec spec) {
  const auto place = std::ranges::upper_bound(Registry(), spec.name, {}, &AgentSpec::name);
  Registry().insert(place, std::move(spec));
}

std::span<const AgentSpec> RegisteredAgents() { return Registry(); }

const AgentSpec& FindAgent(std::string_view name) {
  for (const AgentSpec& spec : Registry()) {
    if (absl::EqualsIgnoreCase(spec.name, name)) return spec;
  }
  throw InvalidArgument("unknown algorithm {:?}; valid ones: {}", name,
                        fmt::join(std::views::transform(Registry(), &AgentSpec::name), ", "));
}

}  // namespace arena
