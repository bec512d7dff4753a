#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include "common/error.h"

namespace arena {

// Refuses a model before it is allocated, where several runs of it could exhaust the memory.
inline void CheckModelSize(double bytes, std::string_view remedy) {
  constexpr double kMebibyte = 1 << 20;
  constexpr double kLimit = 1024 * kMebibyte;
  if (bytes > kLimit) {
    throw InvalidArgument("the model needs over {:.0f} MiB a run, and the limit is {:.0f}; {}",
                          bytes / kMebibyte, kLimit / kMebibyte, remedy);
  }
}

// Stops a run whose model has overflowed, since nothing that it chose afterwards would mean much.
inline void CheckNotDiverged(std::span<const double> numbers, std::string_view remedy) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    throw InvalidArgument("the model diverged (its numbers are no longer finite); {}", remedy);
  }
}

}  // namespace arena
