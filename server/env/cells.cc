#include "server/env/cells.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

namespace arena {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::optional<double> ParseCell(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const auto [stop, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (const std::size_t used = stop - cell.data(); used < cell.size()) {
    if (cell[used] != ',') return std::nullopt;
    std::string with_point(cell);
    with_point[used] = '.';
    return ParseCell(with_point);
  }
  if (error != std::errc() || !(std::abs(value) <= std::numeric_limits<float>::max())) {
    return std::nullopt;
  }
  return value + 0.0;  // -0 becomes 0.
}

// True also of "$3", "12 kg", "(5)" and "1,234.5", which must not pass for categories.
bool LooksNumeric(std::string_view cell) {
  constexpr std::size_t kLongestSymbol = 4;
  constexpr std::size_t kLongestUnit = 8;
  if (ParseCell(cell)) return true;
  const std::size_t first = cell.find_first_of(kDigits);
  const std::size_t last = cell.find_last_of(kDigits);
  return first <= kLongestSymbol && cell.size() - last - 1 <= kLongestUnit &&
         std::ranges::none_of(cell.substr(0, first), absl::ascii_isalpha) &&
         cell.substr(first, last - first).find_first_not_of("0123456789.,'eE+ \u00a0\u202f") ==
             std::string_view::npos;
}

// One spelling for all the usual ways to say that a value is missing.
std::string_view UnifyMissing(std::string_view word) {
  constexpr std::array kMarks = {"na",  "n/a",  "n.a.", "#n/a",    "<na>",
                                 "nan", "null", "none", "missing", "unknown",
                                 "?",   "-",    "--",   ".",       "\\n"};
  const auto is_word = [&](const char* mark) { return absl::EqualsIgnoreCase(word, mark); };
  return std::ranges::any_of(kMarks, is_word) ? kMarks.front() : word;
}

bool MaySetOffThousands(std::string_view cell, std::size_t mark) {
  const std::size_t first = cell.find_first_of(kDigits);
  return first < mark && mark - first <= 3 && cell[first] != '0' && cell.size() == mark + 4 &&
         cell.find_first_not_of(kDigits, mark + 1) == std::string_view::npos;
}

std::string NotANumber(std::string_view cell) {
  return fmt::format(
      "{:.60?} is not a plain, finite number, though the column holds numbers; correct it, or list "
      "the column in text_columns or ignore_columns",
      cell);
}

// `names` maps the keys, which give the order, to the name of each.
template <typename Key>
Categories::Sorted Rank(const std::vector<Key>& key_of_id,
                        const std::map<Key, std::string>& names) {
  Categories::Sorted sorted;
  std::map<Key, std::uint32_t> index_of_key;
  for (const auto& [key, name] : names) {
    index_of_key[key] = sorted.names.size();
    sorted.names.push_back(name);
  }
  for (const Key& key : key_of_id) sorted.index_of_id.push_back(index_of_key[key]);
  return sorted;
}

}  // namespace

bool HoldsText(std::span<const std::string_view> cells) {
  std::vector<std::string_view> words;
  std::vector<std::string_view> numbers;
  for (const std::string_view cell : cells) {
    if (!cell.empty()) (LooksNumeric(cell) ? numbers : words).push_back(UnifyMissing(cell));
  }
  // Marks for missing values may outnumber a column's numbers, but come in few spellings.
  const auto distinct = [](const auto& all) { return std::set(all.begin(), all.end()).size(); };
  return words.size() > numbers.size() && distinct(words) > distinct(numbers);
}

NumberReader::NumberReader(const CsvFile& file, std::optional<char> stated_mark, char separator)
    : file_(file),
      usual_mark_(separator == ';' ? ',' : '.'),
      mark_(stated_mark),
      mark_is_certain_(stated_mark.has_value()) {}

double NumberReader::Read(std::string_view cell, const std::string& column) {
  const std::optional<double> value = ParseCell(cell);
  if (!value) throw file_.Problem(file_.record(), column, NotANumber(cell));
  const auto mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  if (mark != cell.end() && (*mark != mark_ || !mark_is_certain_)) {
    NoteMark(cell, mark - cell.begin(), column);
  }
  return *value;
}

void NumberReader::NoteMark(std::string_view cell, std::size_t position,
                            const std::string& column) {
  if (!mark_) {
    mark_ = cell[position];
    first_marked_ = {file_.record(), column, std::string(cell)};
  }
  if (cell[position] != *mark_) {
    const std::string other =
        first_marked_ ? fmt::format("{:?} in column {}", first_marked_->cell, first_marked_->column)
                      : "decimal_mark";
    throw file_.Problem(file_.record(), column,
                        fmt::format("{:?} does not go with {}; use one decimal mark throughout, "
                                    "and no marks between thousands",
                                    cell, other));
  }
  mark_is_certain_ = *mark_ == usual_mark_ || !MaySetOffThousands(cell, position);
}

void NumberReader::Finish() const {
  if (mark_is_certain_ || !first_marked_ || !mark_) return;
  throw file_.Problem(first_marked_->record, first_marked_->column,
                      fmt::format("{:?} may be a fraction or thousands; set decimal_mark = \"{}\" "
                                  "for fractions, or remove the marks between thousands",
                                  first_marked_->cell, *mark_));
}

void NumberRange::CheckPrecision(const CsvFile& file, const std::string& column) const {
  const double spread = highest_ - lowest_;
  // Such as that of 0.1 + 0.2 beside 0.3: the column was meant to be constant.
  const bool is_rounding_noise = spread <= 1e-15 * std::abs(highest_);
  if (is_rounding_noise || largest_loss_ <= spread / 100) return;
  throw file.Problem(fmt::format(
      "column {} runs only from {} to {}, which a float's seven digits cannot tell apart well; "
      "subtract a constant from it, or list it in text_columns or ignore_columns",
      column, lowest_, highest_));
}

Categories::Categories(const CsvFile& file, std::string column, std::size_t limit)
    : file_(file), column_(std::move(column)), limit_(limit) {}

std::uint32_t Categories::Add(std::string_view cell) {
  if (const auto known = spellings_.find(cell); known != spellings_.end()) return known->second.id;
  if (spellings_.size() == limit_) {
    throw file_.Problem(file_.record(), column_,
                        fmt::format("the column is past its limit of {} different values; if it "
                                    "holds names or ids, list it in ignore_columns",
                                    limit_));
  }
  const std::uint32_t id = spellings_.size();
  spellings_.emplace(cell, Spelling{id, file_.record()});
  return id;
}

void Categories::CheckText(std::size_t rows) const {
  constexpr std::size_t kRowsToTell = 30;
  if (rows >= kRowsToTell && spellings_.size() == rows) {
    throw file_.Problem(fmt::format(
        "column {} has another text in every row, as ids do; list it in ignore_columns, or in "
        "text_columns to encode it all the same",
        column_));
  }
  std::vector<std::string_view> cells;
  cells.reserve(spellings_.size());
  for (const auto& [text, spelling] : spellings_) cells.emplace_back(text);
  if (HoldsText(cells)) return;
  const auto& [word, spelling] = *std::ranges::min_element(spellings_, {}, [](const auto& entry) {
    return std::pair(LooksNumeric(entry.first), entry.second.first_record);
  });
  throw file_.Problem(spelling.first_record, column_, NotANumber(word));
}

Categories::Sorted Categories::SortAsText(std::optional<bool> match_case) const {
  std::vector<std::string> keys(spellings_.size());
  std::map<std::string, std::string> names;
  for (const auto& [text, spelling] : spellings_) {
    const std::string& key = keys[spelling.id] = file_.Normalize(text, match_case != true);
    const auto [known, added] = names.emplace(key, text);
    if (added || match_case.has_value() || key.size() > 2) continue;
    throw file_.Problem(
        spelling.first_record, column_,
        fmt::format("{:?} may or may not be the same as {:?}; set match_case = true "
                    "to keep them apart, or false to merge them",
                    text, known->second));
  }
  return Rank(keys, names);
}

Categories::Sorted Categories::SortAsNumbers() const {
  std::vector<double> keys(spellings_.size());
  std::map<double, std::string> names;
  for (const auto& [text, spelling] : spellings_) {
    const double value = keys[spelling.id] = ParseCell(text).value_or(0);
    names.emplace(value, fmt::format("{}", value));
  }
  return Rank(keys, names);
}

}  // namespace arena
