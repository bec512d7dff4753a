#include "server/env/lines.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace arena {

std::size_t CountLineBreaks(std::string_view text) {
  if (text.find('\r') == std::string_view::npos && text.find('\n') == std::string_view::npos)
    return 0;
  return std::ranges::count(absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}}), '\n');
}

void ForEachLine(const std::filesystem::path& path,
                 const std::function<bool(std::string_view)>& visit) {
  std::ifstream file(path);
  for (std::string text; std::getline(file, text);) {
    for (const std::string_view line : absl::StrSplit(absl::StripSuffix(text, "\r"), '\r')) {
      if (!visit(line)) return;
    }
  }
}

}  // namespace arena
