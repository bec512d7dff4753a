#include "client/agents/network_params.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include "client/model/network.h"
#include "common/error.h"

namespace arena {

ParamSpec BatchParam() {
  return IntegerParam("batch", 16, "rounds played between lessons", 1, 1'000'000);
}

ParamSpec ModelParam() {
  // Other files may register their networks later, so the names are looked up at each use.
  return {"model", "mlp", "the network: mlp, cnn or one of your own", [](std::string_view text) {
            return ChoiceParam("model", NetworkNames(), "").canonical(text);
          }};
}

ParamSpec HiddenParam() {
  return {"hidden", "32", "hidden units, or several layers as 64x32",
          [](std::string_view text) { return fmt::to_string(fmt::join(ParseLayers(text), "x")); }};
}

std::vector<std::int64_t> ParseLayers(std::string_view text) {
  constexpr std::int64_t kMaxUnits = 8192;
  constexpr std::size_t kMaxLayers = 16;
  std::vector<std::int64_t> layers;
  for (const std::string_view part : absl::StrSplit(text, absl::ByAnyChar("xX"))) {
    std::int64_t& units = layers.emplace_back();
    if (!absl::SimpleAtoi(part, &units) || units < 1 || units > kMaxUnits ||
        layers.size() > kMaxLayers) {
      throw InvalidArgument("expected up to {} sizes from 1 to {}, such as 32 or 64x32", kMaxLayers,
                            kMaxUnits);
    }
  }
  return layers;
}

}  // namespace arena
