#include "server/env/deck.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace arena {

Deck::Deck(std::uint32_t size, std::uint32_t draws, const RandomStream& random)
    : cards_(std::min(size, draws)), random_(random) {
  std::iota(cards_.begin(), cards_.end(), size - cards_.size());
  if (draws >= size) return;
  // Floyd's algorithm makes every subset equally likely.
  std::vector<bool> taken(size);
  for (std::uint32_t& card : cards_) {
    const std::uint32_t candidate = random_.Below(card + 1);
    if (!taken[candidate]) card = candidate;
    taken[card] = true;
  }
}

// One step of the Fisher-Yates shuffle.
std::uint32_t Deck::Next() {
  if (dealt_ == cards_.size()) dealt_ = 0;
  std::swap(cards_[dealt_], cards_[dealt_ + random_.Below(cards_.size() - dealt_)]);
  return cards_[dealt_++];
}

}  // namespace arena
