#pragma once

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdint>
#include <string>

namespace arena {

// For an option's `transform`. CLI11 alone would read 010 as octal, and let -1 wrap round.
inline CLI::Validator WholeNumber(std::uint64_t min, std::uint64_t max) {
  const auto check = [=](std::string& text) {
    std::uint64_t value = 0;
    if (!absl::SimpleAtoi(text, &value) || value < min || value > max) {
      return fmt::format("expected a whole number from {} to {}, not {:?}", min, max, text);
    }
    text = fmt::to_string(value);
    return std::string();
  };
  return {check, ""};
}

}  // namespace arena
