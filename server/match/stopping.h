#pragma once

#include <stop_token>

#include "common/error.h"

namespace arena {

// Tells a client to come back and resume.
inline Error Stopping() { return {ErrorCode::kUnavailable, "the server is stopping"}; }

// Lets a long replay give way to a server that is stopping.
inline void ThrowIfStopping(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopping();
}

}  // namespace arena
