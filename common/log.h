#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>
#include <utility>

// A front for spdlog, whose headers would add seconds to every file that logs. Put users' text
// into a message with {:?}, which quotes and escapes it.
namespace arena::log {

enum class Level : std::uint8_t { kDebug, kInfo, kWarning, kError };

// Writes to stderr. SPDLOG_LEVEL sets the lowest level shown; the default is "info".
void Write(Level level, std::string_view message);

template <typename... Args>
void Debug(fmt::format_string<Args...> message, Args&&... args) {
  Write(Level::kDebug, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
void Info(fmt::format_string<Args...> message, Args&&... args) {
  Write(Level::kInfo, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
void Warning(fmt::format_string<Args...> message, Args&&... args) {
  Write(Level::kWarning, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
void Failure(fmt::format_string<Args...> message, Args&&... args) {
  Write(Level::kError, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace arena::log
