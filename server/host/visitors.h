#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/error.h"
#include "server/store/database.h"

namespace arena {

enum class Access : std::uint8_t { kOpen, kToken };

// The client at the far end of one stream. Thread-safe.
class Visitor {
 public:
  using Clock = std::chrono::steady_clock;
  // Ends the stream with the given reason. May be called from any thread, and more than once.
  using Evictor = std::function<void(const Error&)>;

  Visitor(std::string_view token, Evictor evict);

  void Evict(const Error& reason) const { evict_(reason); }
  void NoteActivity() { active_at_.store(Clock::now(), std::memory_order_relaxed); }
  // When its ranked match runs out of time.
  void SetDeadline(Clock::time_point deadline) { deadline_ = deadline; }

 private:
  friend class Visitors;

  const std::string token_hash_;  // Empty if it sent no token.
  const Evictor evict_;
  const Clock::time_point arrived_at_ = Clock::now();
  std::atomic<Clock::time_point> active_at_ = arrived_at_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::atomic<bool> identified_ = false;
};

// Who may hold a stream, and for how long. Thread-safe.
class Visitors {
 public:
  Visitors(Database& database, Access access, std::chrono::seconds idle_limit);

  // Does not block. Throws an Error if the server is full or stopping.
  std::shared_ptr<Visitor> Admit(std::string_view token, Visitor::Evictor evict);

  // The owner of the visitor's token, or "" under open access. Throws an Error for a bad token.
  std::string Identify(Visitor& visitor);

  // Throws an Error unless the visitor may act for `owner`.
  void RequireOwner(const std::string& visitor_owner, const std::string& owner) const;

  // Evicts those who are idle or out of time, and those whose token was revoked.
  void Sweep();

  // Evicts everyone, and admits no more.
  void Close();

 private:
  std::vector<std::shared_ptr<Visitor>> Present();

  Database& database_;
  const Access access_;
  const std::chrono::seconds idle_limit_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<Visitor>> visitors_;
  bool closed_ = false;
};

// What a ranked match that runs out of time is told.
Error OutOfTime();

}  // namespace arena
