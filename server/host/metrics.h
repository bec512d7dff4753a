#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "common/error.h"

namespace arena {

// The server's Prometheus counters and histograms. Thread-safe.
class Metrics {
 public:
  enum class Request : std::uint8_t { kStart, kAct, kReport, kResume, kQuery, kHttp };
  enum class MatchEnd : std::uint8_t { kFinished, kAbandoned, kVoid };

  Metrics();
  ~Metrics();

  void RequestAnswered(Request kind, std::chrono::steady_clock::duration latency);
  void RequestRefused(ErrorCode code);
  void RoundsPlayed(std::int64_t rounds);
  void MatchOpened();
  void MatchEnded(MatchEnd how);

  // In Prometheus's text format.
  std::string Text() const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace arena
