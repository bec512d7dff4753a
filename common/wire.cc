#include "common/wire.h"

#include <arpa/inet.h>

#include <string>

#include "common/address.h"

namespace arena {

bool IsLoopback(std::string_view address) {
  const std::string host = ParseAddress(address).value_or(Address()).host;
  in_addr ipv4{};
  const bool is_ipv4 = inet_pton(AF_INET, host.c_str(), &ipv4) == 1;
  return host == "localhost" || host == "[::1]" || (is_ipv4 && ntohl(ipv4.s_addr) >> 24 == 127);
}

}  // namespace arena
