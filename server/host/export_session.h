#pragma once

#include <memory>
#include <string>

#include "server/host/host.h"
#include "server/match/transcript.h"

namespace arena {

// The server's side of one ExportMatch stream. One call at a time; each may wait for the disk.
class ExportSession {
 public:
  ExportSession(Host& host, std::shared_ptr<Visitor> visitor);

  // Throws an Error unless the match has a score and the visitor may see it.
  void Open(const std::string& match_id);
  // Returns false after the last piece.
  bool Next(v1::ExportMatchResponse& piece);
  void Close();

 private:
  Host& host_;
  const std::shared_ptr<Visitor> visitor_;
  std::unique_ptr<Capacity::Reservation> reservation_;
  std::unique_ptr<Transcript> transcript_;
};

}  // namespace arena
