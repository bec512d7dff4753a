#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>

// As for DuckDB's reader, a line ends with LF, CR LF or CR.
namespace arena {

std::size_t CountLineBreaks(std::string_view text);

// Goes on for as long as `visit` returns true.
void ForEachLine(const std::filesystem::path& path,
                 const std::function<bool(std::string_view)>& visit);

}  // namespace arena
