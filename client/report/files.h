#pragma once

#include <filesystem>
#include <string_view>

namespace arena {

// Replaces the file. Throws an Error that names the path and the cause.
void WriteFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace arena
