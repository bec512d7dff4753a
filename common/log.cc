#include "common/log.h"

#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>

namespace arena::log {

void Write(Level level, std::string_view message) {
  static const auto kLogger = [] {
    spdlog::cfg::load_env_levels();
    auto logger = spdlog::stderr_color_mt("arena");
    logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
    return logger;
  }();
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  kLogger->log(kLevels.at(static_cast<std::size_t>(level)), message);
}

}  // namespace arena::log
