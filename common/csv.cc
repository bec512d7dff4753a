#include "common/csv.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

namespace arena {

std::string CsvText(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@";
  // Spreadsheets that split at semicolons or tabs see a new cell begin after those too.
  constexpr std::string_view kCellEnds = ";\t\r\n";
  std::string cell;
  bool at_cell_start = true;
  for (const char letter : text) {
    if (at_cell_start && kFormulaStarts.find(letter) != std::string_view::npos) cell += '\'';
    cell += letter;
    at_cell_start = kCellEnds.find(letter) != std::string_view::npos ||
                    (at_cell_start && (letter == ' ' || letter == '"'));
  }
  if (cell.find_first_of(",\";\t\r\n") == std::string::npos) return cell;
  return fmt::format("\"{}\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}));
}

}  // namespace arena
