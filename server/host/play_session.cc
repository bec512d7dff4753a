#include "server/host/play_session.h"

#include <utility>

#include "common/log.h"
#include "server/host/live_match.h"
#include "server/match/requests.h"
#include "server/store/tokens.h"

namespace arena {

PlaySession::PlaySession(Host& host, std::shared_ptr<Visitor> visitor)
    : host_(host), visitor_(std::move(visitor)) {}

void PlaySession::NoteRequest() {
  visitor_->NoteActivity();
  asked_at_ = Visitor::Clock::now();
}

void PlaySession::Answer(const v1::PlayRequest& request, v1::PlayResponse& response) {
  visitor_->NoteActivity();
  try {
    Dispatch(request, response);
  } catch (const StorageError&) {
    storage_failed_ = true;
    throw;
  }
  visitor_->NoteActivity();
}

bool PlaySession::TryAnswer(const v1::PlayRequest& request, v1::PlayResponse& response) {
  return request.has_act() && Match().TryAct(*visitor_, request.act(), *response.mutable_step());
}

void PlaySession::Close() {
  const std::shared_ptr<LiveMatch> match = std::exchange(match_, nullptr);
  if (!match) return;
  const bool cut_off_by_server = storage_failed_ || host_.stop_token().stop_requested();
  match->Release(*visitor_, !cut_off_by_server);
  try {
    match->Park();
  } catch (const std::exception& error) {
    log::Failure("a match waits in memory: {}", error.what());
    host_.ParkLater(match);
  }
}

void PlaySession::Dispatch(const v1::PlayRequest& request, v1::PlayResponse& response) {
  switch (request.request_case()) {
    case v1::PlayRequest::kStart:
      return Start(request.start(), *response.mutable_started());
    case v1::PlayRequest::kResume:
      return Resume(request.resume(), *response.mutable_started());
    case v1::PlayRequest::kAct:
      return Match().Act(*visitor_, request.act(), *response.mutable_step());
    case v1::PlayRequest::kReport:
      response.mutable_reported();
      return Match().Report(*visitor_, request.report());
    case v1::PlayRequest::REQUEST_NOT_SET:
      throw InvalidArgument("the request is empty: set one of start, act, report and resume");
  }
}

void PlaySession::Start(const v1::Start& start, v1::Started& started) {
  RequireNoMatch();
  const std::string resume_key = NewSecret();
  MatchRecord record;
  record.owner = host_.visitors().Identify(*visitor_);
  const Task& task = *host_.tasks().Named(start.task());
  record.start = CheckStart(start, task);
  record.fingerprint = task.spec().fingerprint();
  record.id = NewSecret().substr(0, 20);
  record.resume_hash = HashSecret(resume_key);
  record.secret = RandomKey();
  record.started_at = Now();

  std::shared_ptr<LiveMatch> match = host_.Acquire(record.id);
  match->Open(visitor_, std::move(record), started);
  match_ = std::move(match);
  started.set_resume_key(resume_key);
}

void PlaySession::Resume(const v1::Resume& resume, v1::Started& started) {
  RequireNoMatch();
  const std::string owner = host_.visitors().Identify(*visitor_);
  const MatchRecord record = FindMatch(host_.database(), resume.match_id());
  host_.visitors().RequireOwner(owner, record.owner);
  if (HashSecret(resume.resume_key()) != record.resume_hash) {
    throw Error(ErrorCode::kPermissionDenied, "the resume_key is not this match's");
  }
  std::shared_ptr<LiveMatch> match = host_.Acquire(record.id);
  match->Resume(visitor_, asked_at_, started);
  match_ = std::move(match);
  started.set_resume_key(resume.resume_key());
}

LiveMatch& PlaySession::Match() const {
  if (match_) return *match_;
  throw Error(ErrorCode::kFailedPrecondition, "out of turn: send start or resume first");
}

void PlaySession::RequireNoMatch() const {
  if (!match_) return;
  throw Error(ErrorCode::kFailedPrecondition,
              "out of turn: this stream has already started its match; open a new stream");
}

}  // namespace arena
