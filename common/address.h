#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace arena {

struct Address {
  std::string host;  // As it was written, so an IPv6 address keeps its brackets.
  std::uint16_t port = 0;
};

// Reads "HOST:PORT". Gives nothing for any other text, such as a URL.
std::optional<Address> ParseAddress(std::string_view text);

}  // namespace arena
