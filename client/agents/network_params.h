#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "client/core/params.h"

namespace arena {

// `batch`: the rounds played between lessons.
ParamSpec BatchParam();

// `model`: the name of a registered network.
ParamSpec ModelParam();

// `hidden`: the sizes of the hidden layers, such as "32" or "64x32".
ParamSpec HiddenParam();
std::vector<std::int64_t> ParseLayers(std::string_view text);

}  // namespace arena
