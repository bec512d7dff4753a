#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace arena {

// 256 bits: a secret, or a hash.
using Key = std::array<std::uint8_t, 32>;

// Drawn from the operating system's generator.
Key RandomKey();

// BLAKE2b-256.
Key Hash(std::span<const std::byte> bytes);
Key Hash(std::string_view text);

// BLAKE2b-256 of `label`, keyed by `parent`. It tells nothing about the parent or other labels.
Key DeriveKey(const Key& parent, std::string_view label);

// Fills `out` with the ChaCha20 key stream, starting at the given 64-byte block.
void FillKeyStream(const Key& key, std::uint64_t first_block, std::span<std::uint32_t> out);

std::string ToHex(std::span<const std::uint8_t> bytes);

}  // namespace arena
