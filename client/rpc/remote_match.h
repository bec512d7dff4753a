#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "arena/v1/arena.pb.h"
#include "client/rpc/connection.h"
#include "common/move_log.h"

namespace arena {

// The server restarted before it had saved a ranked match. No reward was shown and nothing was
// counted, but the keys are gone: only a new match, with new contexts, can take its place.
class MatchNeverSaved : public std::exception {};

// A match on a server, as if connections never broke and servers never restarted. It keeps the
// actions, and after a break it resumes and sends again those that the server lacks. Not
// thread-safe; the connection must outlive it.
class RemoteMatch {
 public:
  // Throws an Error, before any action, if the server's task no longer has this fingerprint.
  RemoteMatch(const Connection& connection, v1::Start start, std::string fingerprint);

  const std::string& id() const { return started_.match_id(); }
  std::uint32_t runs() const { return start_.runs(); }
  std::uint32_t rounds_rewarded() const { return rounds_rewarded_; }
  const v1::TaskSpec& task() const { return task_; }
  const v1::Contexts& first_contexts() const { return started_.contexts(); }

  // Plays the next batch, laid out [run][round].
  v1::Step Act(std::span<const std::uint32_t> actions, std::span<const double> probabilities);
  void Report(const v1::Report& report);

 private:
  // Runs `exchange` until it gets through, resuming the match after each break.
  void OnLiveStream(const std::function<void()>& exchange);
  // Opens a stream, and brings the server up to the last round that has had its reward.
  void Reconnect();
  // These two give the round at which the server stands.
  std::uint32_t Start();
  std::uint32_t Resume();
  void SendAct(std::uint32_t first_round, std::span<const std::uint32_t> actions,
               std::span<const double> probabilities);

  const Connection& connection_;
  v1::Start start_;
  std::string fingerprint_;
  v1::Started started_;
  v1::TaskSpec task_;  // Agents may refer to it, so it stays put even if `started_` is replaced.
  std::unique_ptr<PlayStream> stream_;  // Null while disconnected.
  v1::PlayRequest request_;
  v1::PlayResponse response_;

  MoveLog log_;  // Of the rounds that have had their reward.
  std::uint32_t rounds_rewarded_ = 0;
};

}  // namespace arena
