#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "server/store/database.h"

// How values are kept in BLOB columns. Damaged ones throw a StorageError.
namespace arena {

// A zstd frame with a checksum.
std::string Compress(std::span<const std::byte> bytes);
std::string Decompress(std::string_view frame);

StorageError DamagedRecord();

template <typename Message>
Message Parse(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw DamagedRecord();
  return message;
}

}  // namespace arena
