#pragma once

#include <cstdint>
#include <vector>

#include "common/random.h"

namespace arena {

// Deals the numbers 0 to size - 1 in random order, each once, and then again in a new order.
class Deck {
 public:
  // At most `draws` numbers will be dealt, so that a deck need hold no more than that.
  Deck(std::uint32_t size, std::uint32_t draws, const RandomStream& random);

  std::uint32_t Next();

 private:
  std::vector<std::uint32_t> cards_;
  std::uint32_t dealt_ = 0;
  RandomStream random_;
};

}  // namespace arena
