#include "client/report/text_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace arena {
namespace {

using Escape = std::string (*)(std::string_view);

// The title, a rule and the cells of one column, all of one width.
std::vector<std::string> PaddedColumn(const TextTable& table, std::size_t index, Escape escape) {
  const TextTable::Column& column = table.columns[index];
  std::vector<std::string> cells = {escape(column.title), "---"};
  for (const auto& row : table.rows) cells.push_back(escape(row.at(index)));
  std::size_t width = 0;
  for (const std::string& cell : cells) width = std::max(width, DisplayWidth(cell));
  cells[1].assign(width, '-');
  for (std::string& cell : cells) {
    cell = column.align == TextTable::Align::kLeft ? fmt::format("{:<{}}", cell, width)
                                                   : fmt::format("{:>{}}", cell, width);
  }
  return cells;
}

bool IsBlank(const TextTable& table, std::size_t column) {
  return std::ranges::all_of(table.rows, [&](const auto& row) { return row.at(column).empty(); });
}

}  // namespace

// fmt pads by the columns that text takes on a screen, which are never more than its bytes.
std::size_t DisplayWidth(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:<{}}", text, text.size());
}

std::string Printable(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  return absl::StrReplaceAll(quoted.substr(1, quoted.size() - 2), {{"\\\"", "\""}, {"\\\\", "\\"}});
}

std::string MarkdownText(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~$:@";
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (kMarkup.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string WithInterval(const Sample& sample, int decimals) {
  if (sample.count() < 2) return fmt::format("{:.{}f}", sample.mean(), decimals);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", sample.mean(), sample.Ci95(), decimals);
}

int DecimalsFor(const v1::Result& result) {
  const double at_stake = result.oracle_reward() - result.random_reward();
  if (!(at_stake > 1e-12)) return 3;
  return std::max(3, static_cast<int>(std::ceil(2 - std::log10(at_stake))));
}

std::string TextTable::ForTerminal() const {
  std::vector<std::string> lines(rows.size() + 2);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (IsBlank(*this, column)) continue;
    const std::vector<std::string> cells = PaddedColumn(*this, column, Printable);
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += cells[i] + "  ";
  }
  std::string text;
  for (const std::string& line : lines) (text += absl::StripTrailingAsciiWhitespace(line)) += '\n';
  return text;
}

std::string TextTable::AsMarkdown() const {
  std::vector<std::string> lines(rows.size() + 2, "|");
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (IsBlank(*this, column)) continue;
    std::vector<std::string> cells = PaddedColumn(*this, column, MarkdownText);
    if (columns[column].align == Align::kRight) cells[1].back() = ':';
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += fmt::format(" {} |", cells[i]);
  }
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace arena
