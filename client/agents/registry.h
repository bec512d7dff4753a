#pragma once

#include <span>
#include <string_view>

#include "client/core/agent_spec.h"

namespace arena {

// An agent's file enters it in the registry with one constant:
//   const AgentRegistration kMine({.name = "Mine", ...});
struct AgentRegistration {
  explicit AgentRegistration(AgentSpec spec);
};

// Sorted by name.
std::span<const AgentSpec> RegisteredAgents();

// Matches in any letter case. Throws an Error that lists the valid names.
const AgentSpec& FindAgent(std::string_view name);

}  // namespace arena
