#include "common/address.h"

#include <charconv>

namespace arena {

std::optional<Address> ParseAddress(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == 0 || colon == std::string_view::npos || text.find('/') != std::string_view::npos) {
    return std::nullopt;
  }
  Address address{.host = std::string(text.substr(0, colon))};
  const std::string_view digits = text.substr(colon + 1);
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), address.port);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return address;
}

}  // namespace arena
