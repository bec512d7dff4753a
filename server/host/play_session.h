#pragma once

#include <memory>

#include "arena/v1/arena.pb.h"
#include "server/host/host.h"

namespace arena {

// The server's side of one Play stream. One call at a time; after an Error, only Close.
class PlaySession {
 public:
  PlaySession(Host& host, std::shared_ptr<Visitor> visitor);

  // Call it as each request arrives, before any wait for a worker.
  void NoteRequest();
  // May wait for the disk.
  void Answer(const v1::PlayRequest& request, v1::PlayResponse& response);
  // Returns false if the answer must wait; Answer then gives it.
  bool TryAnswer(const v1::PlayRequest& request, v1::PlayResponse& response);

  // Leaves the match to be resumed. May wait for the disk, and does not throw.
  void Close();

 private:
  void Dispatch(const v1::PlayRequest& request, v1::PlayResponse& response);
  void Start(const v1::Start& start, v1::Started& started);
  void Resume(const v1::Resume& resume, v1::Started& started);
  LiveMatch& Match() const;
  void RequireNoMatch() const;

  Host& host_;
  const std::shared_ptr<Visitor> visitor_;
  std::shared_ptr<LiveMatch> match_;
  Visitor::Clock::time_point asked_at_ = Visitor::Clock::now();
  bool storage_failed_ = false;
};

}  // namespace arena
