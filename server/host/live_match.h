#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/host/host.h"
#include "server/match/match.h"
#include "server/store/matches.h"

namespace arena {

// Keeps one match in step with the database, and hands it from stream to stream. It is loaded only
// while a stream holds it; resuming loads it again by replay. Thread-safe. All calls but TryAct may
// wait for the disk, and throw an Error for the visitor.
class LiveMatch : public std::enable_shared_from_this<LiveMatch> {
 public:
  LiveMatch(Host& host, std::string id);
  ~LiveMatch();

  void Open(const std::shared_ptr<Visitor>& visitor, MatchRecord record, v1::Started& started);
  // Takes the match from any stream that holds it, unless that one asked for it later.
  void Resume(const std::shared_ptr<Visitor>& visitor, Visitor::Clock::time_point asked_at,
              v1::Started& started);

  void Act(const Visitor& visitor, const v1::Act& act, v1::Step& step);
  // The same, if that needs no waiting. Otherwise returns false, having done nothing.
  bool TryAct(const Visitor& visitor, const v1::Act& act, v1::Step& step);
  void Report(const Visitor& visitor, const v1::Report& report);

  // Ends the visitor's hold. Park must follow.
  void Release(const Visitor& visitor, bool left_by_agent);
  // Unless a stream holds the match: saves it, starts its grace period and unloads it.
  void Park();

  // Runs `work` only if the match is not loaded, and keeps it so meanwhile.
  void WhileUnloaded(const std::function<void()>& work);

 private:
  struct Loaded;

  std::unique_ptr<Loaded> Load();
  void Seat(const std::shared_ptr<Visitor>& visitor, std::optional<std::uint32_t> runs_left,
            v1::Started& started);
  void RequireHolder(const Visitor& visitor) const;
  void Play(const v1::Act& act);
  bool Ended() const;
  // Of a match that has ended. The first call scores and stores it.
  v1::Result Result();
  void Answer(v1::Step& step);
  void SaveInBackground();

  Host& host_;
  const std::string id_;

  // Held while the database and memory may disagree. Taken before play_mutex_.
  std::mutex storage_mutex_;
  // Guards what follows. A background save lets go of it while it waits, so that play goes on.
  std::mutex play_mutex_;
  std::shared_ptr<Visitor> holder_;
  Visitor::Clock::time_point last_resume_asked_at_;
  bool left_by_agent_ = false;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace arena
