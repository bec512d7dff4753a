#pragma once

#include <string>
#include <string_view>

namespace arena {

// One CSV cell of users' text, which no spreadsheet will take for a formula.
std::string CsvText(std::string_view text);

}  // namespace arena
