#include "common/random.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace arena {
namespace {

// std::log may round differently between C libraries; this uses only exactly rounded operations.
constexpr double PortableLog(double x) {
  int exponent = 0;
  while (x < 0.75) {
    x *= 2;
    --exponent;
  }
  // log x = 2 atanh z, and |z| <= 1/5 for x in [0.75, 1.5).
  const double z = (x - 1) / (x + 1);
  double series = 0;
#pragma GCC unroll 13  // Turns the divisions into constants.
  for (int power = 25; power >= 1; power -= 2) series = series * z * z + 1.0 / power;
  return exponent * std::numbers::ln2 + 2 * z * series;
}

// Marsaglia and Tsang's ziggurat: layers of equal area stacked under exp(-x^2 / 2).
class Ziggurat {
 public:
  Ziggurat() {
    edge_[0] = kLayerArea / kTailHeight;
    edge_[1] = kTailStart;
    height_[1] = kTailHeight;
    for (int layer = 2; layer < kLayers; ++layer) {
      height_[layer] = height_[layer - 1] + kLayerArea / edge_[layer - 1];
      edge_[layer] = std::sqrt(-2 * PortableLog(height_[layer]));
    }
    height_[kLayers] = 1;
  }

  double Draw(RandomStream& stream) const {
    const std::uint32_t bits = stream.Bits();
    const std::uint32_t layer = bits % kLayers;
    const double x = ((static_cast<std::int32_t>(bits) >> 8) + 0.5) * 0x1p-23 * edge_[layer];
    if (std::abs(x) < edge_[layer + 1]) [[likely]]
      return x;
    return DrawNearEdge(stream, layer, x);
  }

 private:
  static constexpr int kLayers = 256;
  static constexpr double kTailStart = 3.6541528853610088;
  static constexpr double kTailHeight = 0.001260285930498598;  // exp(-kTailStart^2 / 2)
  static constexpr double kLayerArea = 0.004928673233974658;

  [[gnu::noinline]] double DrawNearEdge(RandomStream& stream, std::uint32_t layer, double x) const {
    if (layer == 0) return std::copysign(DrawTail(stream), x);
    const double y = height_[layer] + stream.Uniform() * (height_[layer + 1] - height_[layer]);
    return -2 * PortableLog(y) > x * x ? x : Draw(stream);
  }

  static double DrawTail(RandomStream& stream) {
    while (true) {
      const double excess = -PortableLog(stream.Uniform()) / kTailStart;
      if (-2 * PortableLog(stream.Uniform()) > excess * excess) return kTailStart + excess;
    }
  }

  std::array<double, kLayers + 1> edge_{};
  std::array<double, kLayers + 1> height_{};
};

const Ziggurat& TheZiggurat() {
  static const Ziggurat kZiggurat;
  return kZiggurat;
}

}  // namespace

Key PracticeKey(std::uint64_t seed, std::uint32_t run) {
  return Hash(fmt::format("seed {} run {}", seed, run));
}

void RandomStream::FillUniform(std::span<double> out) {
  for (double& value : out) value = Uniform();
}

double RandomStream::Normal() { return TheZiggurat().Draw(*this); }

void RandomStream::FillNormal(std::span<double> out) {
  const Ziggurat& ziggurat = TheZiggurat();
  for (double& value : out) value = ziggurat.Draw(*this);
}

void RandomStream::Refill() {
  FillKeyStream(key_, next_block_, buffer_);
  next_block_ += sizeof(buffer_) / 64;
  next_ = 0;
}

}  // namespace arena
