#pragma once

#include <chrono>
#include <functional>

namespace arena {

// Runs `attempt` until it gets through, with growing pauses. It passes on an Error that is not a
// break in the connection, and any that comes over `patience` after the first.
void Persist(std::chrono::milliseconds patience, const std::function<void()>& attempt);

}  // namespace arena
