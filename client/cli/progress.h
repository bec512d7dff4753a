#pragma once

#include <functional>

namespace arena {

// Draws a bar on stderr for the percentages that it is given, and wipes it when its last copy goes.
// It is null unless stderr is a terminal.
std::function<void(int percent)> TerminalProgress();

}  // namespace arena
