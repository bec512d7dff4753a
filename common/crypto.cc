#include "common/crypto.h"

#include <fmt/ranges.h>
#include <sodium.h>

#include <algorithm>
#include <bit>

#include "common/error.h"

namespace arena {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Key streams and contexts are read as little-endian words");

// This also selects the CPU's fastest implementations.
void InitializeSodium() {
  static const bool kReady = sodium_init() >= 0;
  if (!kReady) throw Error(ErrorCode::kInternal, "libsodium could not start");
}

Key KeyedHash(std::span<const std::byte> bytes, std::span<const std::uint8_t> key) {
  InitializeSodium();
  Key hash;
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), key.data(), key.size());
  return hash;
}

}  // namespace

Key RandomKey() {
  InitializeSodium();
  Key key;
  randombytes_buf(key.data(), key.size());
  return key;
}

Key Hash(std::span<const std::byte> bytes) { return KeyedHash(bytes, {}); }

Key Hash(std::string_view text) { return Hash(std::as_bytes(std::span(text))); }

Key DeriveKey(const Key& parent, std::string_view label) {
  return KeyedHash(std::as_bytes(std::span(label)), parent);
}

void FillKeyStream(const Key& key, std::uint64_t first_block, std::span<std::uint32_t> out) {
  InitializeSodium();
  // Each key makes one stream, so the nonce can be constant.
  constexpr std::array<unsigned char, crypto_stream_chacha20_NONCEBYTES> kNonce{};
  std::ranges::fill(out, 0);
  auto* bytes = reinterpret_cast<unsigned char*>(out.data());
  crypto_stream_chacha20_xor_ic(bytes, bytes, out.size_bytes(), kNonce.data(), first_block,
                                key.data());
}

std::string ToHex(std::span<const std::uint8_t> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace arena
