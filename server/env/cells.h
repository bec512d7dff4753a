#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/env/csv.h"

// What a table's cells mean. Errors name the cell; `column` is a column's name as they should show
// it.
namespace arena {

// Whether a column with these cells holds text, and not numbers with a few stray words.
bool HoldsText(std::span<const std::string_view> cells);

// Reads a table's numbers, which must all have the same decimal mark.
class NumberReader {
 public:
  // Without a stated mark, the cells decide.
  NumberReader(const CsvFile& file, std::optional<char> stated_mark, char separator);

  // For a cell of the file's present row. The result fits a float.
  double Read(std::string_view cell, const std::string& column);

  // Throws if every mark in the table might as well have set off thousands.
  void Finish() const;

 private:
  struct Sighting {
    std::size_t record;
    std::string column;
    std::string cell;
  };

  void NoteMark(std::string_view cell, std::size_t position, const std::string& column);

  const CsvFile& file_;
  char usual_mark_;  // For a file with this separator.
  std::optional<char> mark_;
  bool mark_is_certain_;
  std::optional<Sighting> first_marked_;
};

// The numbers in one column, as far as needed to tell whether floats can stand for them.
class NumberRange {
 public:
  // Returns the number as it is served.
  float Add(double number) {
    const auto rounded = static_cast<float>(number);
    lowest_ = std::min(lowest_, number);
    highest_ = std::max(highest_, number);
    largest_loss_ = std::max(largest_loss_, std::abs(number - rounded));
    return rounded;
  }

  // Throws if rounding has moved a number by over a hundredth of the range.
  void CheckPrecision(const CsvFile& file, const std::string& column) const;

 private:
  double lowest_ = std::numeric_limits<double>::infinity();
  double highest_ = -lowest_;
  double largest_loss_ = 0;
};

// The different values in one column.
class Categories {
 public:
  struct Sorted {
    std::vector<std::string> names;
    std::vector<std::uint32_t> index_of_id;
  };

  Categories(const CsvFile& file, std::string column, std::size_t limit);

  // For a cell of the file's present row. Each spelling has an id of its own.
  std::uint32_t Add(std::string_view cell);

  // Throws if the column's `rows` cells have turned out to hold numbers, or ids.
  void CheckText(std::size_t rows) const;

  // Both merge spellings of one value. Unless `match_case` is given, letter case is ignored in
  // words and is an error in codes of one or two letters, where it may or may not matter.
  Sorted SortAsText(std::optional<bool> match_case) const;
  Sorted SortAsNumbers() const;

 private:
  struct Spelling {
    std::uint32_t id;
    std::size_t first_record;
  };

  const CsvFile& file_;
  std::string column_;
  std::size_t limit_;
  std::map<std::string, Spelling, std::less<>> spellings_;
};

}  // namespace arena
