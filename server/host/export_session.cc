#include "server/host/export_session.h"

#include <utility>

#include "server/host/settlement.h"
#include "server/match/stopping.h"

namespace arena {

ExportSession::ExportSession(Host& host, std::shared_ptr<Visitor> visitor)
    : host_(host), visitor_(std::move(visitor)) {}

void ExportSession::Open(const std::string& match_id) {
  const std::string owner = host_.visitors().Identify(*visitor_);
  const MatchRecord record = FindMatch(host_.database(), match_id);
  host_.visitors().RequireOwner(owner, record.owner);
  if (record.state != MatchState::kScored) {
    throw Error(ErrorCode::kFailedPrecondition,
                "only a finished match can be exported; this one {}",
                record.state == MatchState::kOpen ? "is still open" : "is void");
  }
  MatchPlan plan = PlanOf(host_, record);
  // An export holds the probabilities too, and a piece of up to 1 MiB twice over.
  reservation_ =
      std::make_unique<Capacity::Reservation>(host_.capacity(), owner, 2 * plan.moves() + 350'000);
  Moves all;
  all.actions.reserve(plan.moves());
  all.probabilities.reserve(plan.moves());
  ReadMoves(host_.database(), record, [&](const Moves& chunk) {
    ThrowIfStopping(host_.stop_token());
    all.actions.insert(all.actions.end(), chunk.actions.begin(), chunk.actions.end());
    all.probabilities.insert(all.probabilities.end(), chunk.probabilities.begin(),
                             chunk.probabilities.end());
  });
  transcript_ = std::make_unique<Transcript>(std::move(plan), std::move(all));
}

bool ExportSession::Next(v1::ExportMatchResponse& piece) {
  visitor_->NoteActivity();
  return transcript_->Next(piece);
}

void ExportSession::Close() {
  transcript_ = nullptr;
  reservation_ = nullptr;
}

}  // namespace arena
