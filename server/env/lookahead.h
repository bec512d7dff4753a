#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace arena {

// Lets the numbers from `Source::Next` be seen before they are used, and keeps only those.
template <typename Source>
class Lookahead {
 public:
  explicit Lookahead(Source source) : source_(std::move(source)) {}

  std::span<const std::uint32_t> Peek(std::size_t count) {
    drawn_.erase(drawn_.begin(), drawn_.begin() + static_cast<std::ptrdiff_t>(used_));
    used_ = 0;
    drawn_.reserve(count);
    while (drawn_.size() < count) drawn_.push_back(source_.Next());
    return std::span(drawn_).first(count);
  }

  std::uint32_t Next() { return used_ < drawn_.size() ? drawn_[used_++] : source_.Next(); }

 private:
  std::vector<std::uint32_t> drawn_;
  std::size_t used_ = 0;
  Source source_;
};

}  // namespace arena
