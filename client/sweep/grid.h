#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/core/params.h"

namespace arena {

// Multiplies lists such as "eps=0.1,0.03" and "lr=0.001,0.01" out. The last list varies fastest,
// and no lists give one empty choice. Throws an Error for a malformed or repeated list.
std::vector<ParamValues> ExpandGrid(std::span<const std::string> lists);

}  // namespace arena
