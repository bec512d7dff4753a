#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/crypto.h"

namespace arena {

// The key of a practice run.
Key PracticeKey(std::uint64_t seed, std::uint32_t run);

// A cryptographic stream of random numbers that is the same on every platform. Stored runs are
// replayed from it, so any change to what it draws is a change of the storage format.
class RandomStream {
 public:
  // Streams under one key with different purposes are independent.
  RandomStream(const Key& key, std::string_view purpose) : key_(DeriveKey(key, purpose)) {}

  std::uint32_t Bits() {
    if (next_ == buffer_.size()) Refill();
    return buffer_[next_++];
  }

  // Uniform on the open interval (0, 1), in 2^32 steps.
  double Uniform() { return (Bits() + 0.5) * 0x1p-32; }
  void FillUniform(std::span<double> out);

  // Exactly uniform on 0 to bound - 1. The bound must be positive.
  std::uint32_t Below(std::uint32_t bound) {
    // The high half of the product is the draw; the low half shows the few biased ones.
    std::uint64_t product = std::uint64_t{Bits()} * bound;
    while (static_cast<std::uint32_t>(product) < bound &&
           static_cast<std::uint32_t>(product) < -bound % bound) {
      product = std::uint64_t{Bits()} * bound;
    }
    return static_cast<std::uint32_t>(product >> 32);
  }

  // Standard normal. Drawing many at once gives the same numbers, faster.
  double Normal();
  void FillNormal(std::span<double> out);

 private:
  void Refill();

  // Eight ChaCha20 blocks: the width of libsodium's vector code.
  static constexpr std::uint32_t kBufferWords = 128;

  std::uint32_t next_ = kBufferWords;
  std::array<std::uint32_t, kBufferWords> buffer_{};
  Key key_;
  std::uint64_t next_block_ = 0;
};

}  // namespace arena
