#include "client/sweep/grid.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <string_view>
#include <utility>

#include "common/error.h"

namespace arena {

std::vector<ParamValues> ExpandGrid(std::span<const std::string> lists) {
  constexpr std::size_t kMaxSettings = 100'000;
  std::vector<ParamValues> grid(1);
  for (const std::string_view list : lists) {
    const std::size_t equals = list.find('=');
    if (equals == std::string_view::npos) {
      throw InvalidArgument("a parameter is written NAME=VALUE or NAME=VALUE,VALUE, not {:?}",
                            list);
    }
    const std::string name =
        absl::AsciiStrToLower(absl::StripAsciiWhitespace(list.substr(0, equals)));
    if (grid.front().contains(name)) {
      throw InvalidArgument("the parameter {:?} is given twice; sweep it with one comma list",
                            name);
    }
    const std::vector<std::string_view> values = absl::StrSplit(list.substr(equals + 1), ',');
    if (grid.size() * values.size() > kMaxSettings) {
      throw InvalidArgument("a sweep may have at most {} settings", kMaxSettings);
    }
    std::vector<ParamValues> wider;
    for (const ParamValues& choice : grid) {
      for (const std::string_view value : values) {
        wider.emplace_back(choice)[name] = absl::StripAsciiWhitespace(value);
      }
    }
    grid = std::move(wider);
  }
  return grid;
}

}  // namespace arena
