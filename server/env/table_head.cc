#include "server/env/table_head.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace arena {
namespace {

using HeadRow = std::vector<std::string>;

constexpr std::size_t kHeadRows = 200;

bool SameName(std::string_view cell, std::string_view name) {
  return absl::EqualsIgnoreCase(cell, absl::StripAsciiWhitespace(name));
}

bool NamesColumn(const HeadRow& row, std::string_view name) {
  return std::ranges::any_of(row, [&](const std::string& cell) { return SameName(cell, name); });
}

std::ptrdiff_t CountFilled(const HeadRow& row) {
  return std::ssize(row) - std::ranges::count(row, "");
}

std::ptrdiff_t CountWords(const HeadRow& row) {
  return std::ranges::count_if(row, [](const std::string& cell) {
    return !cell.empty() && (absl::ascii_isalpha(cell[0]) || !absl::ascii_isascii(cell[0]));
  });
}

Error NoSuchColumn(const Setting& name, HeadRow names) {
  constexpr std::size_t kMostShown = 60;
  std::erase(names, "");
  return name.Problem("the table has no column named {:?}; its header has {::.40?}{}", name.Text(),
                      std::span(names).first(std::min(names.size(), kMostShown)),
                      names.size() > kMostShown ? " and more" : "");
}

// Also keeps `likeliest`, the row that looks most like a header, for an error to show.
std::optional<TableHead> TrySeparator(CsvFile& file, char separator, const std::string& label,
                                      HeadRow& likeliest) {
  std::optional<TableHead> head;
  file.Rewind(separator);
  for (std::size_t count = 0; count < kHeadRows; ++count) {
    const std::span<const std::string_view> cells = file.NextRow();
    if (cells.empty()) break;
    HeadRow row(cells.begin(), cells.end());
    if (CountWords(row) > CountWords(likeliest)) likeliest = row;
    // A note above the table may name the label column too, but is narrower than the header.
    if (CountFilled(row) > (head ? CountFilled(head->names) : 1) && NamesColumn(row, label)) {
      head = {separator, file.record(), std::move(row)};
    } else if (head) {
      head->rows.push_back(std::move(row));
    }
  }
  return head;
}

}  // namespace

std::vector<std::size_t> TableHead::FindColumns(const Setting& name) const {
  const std::string text = name.Text();
  const bool exact = std::ranges::find(names, text) != names.end();
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (exact ? names[i] == text : SameName(names[i], text)) found.push_back(i);
  }
  if (found.empty()) throw NoSuchColumn(name, names);
  return found;
}

TableHead ReadTableHead(CsvFile& file, const Setting& label_column) {
  const std::string label = label_column.Text();
  HeadRow likeliest;
  std::optional<Error> failure;
  for (const char separator : {',', ';', '\t', '|'}) {
    try {
      if (auto head = TrySeparator(file, separator, label, likeliest)) return *std::move(head);
    } catch (const Error& error) {
      // Quotes make no sense under the wrong separator.
      if (!failure) failure = error;
    }
  }
  if (CountFilled(likeliest) > 1 && !NamesColumn(likeliest, label))
    throw NoSuchColumn(label_column, likeliest);
  throw failure.value_or(file.Problem(fmt::format(
      "it needs a header row that names the column {:?} and at least one more, set apart by "
      "commas, semicolons, tabs or bars",
      label)));
}

}  // namespace arena
