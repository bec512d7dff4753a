#include "server/host/visitors.h"

#include <algorithm>
#include <utility>

#include "server/match/limits.h"
#include "server/match/stopping.h"
#include "server/store/tokens.h"

namespace arena {
namespace {

Error BadToken() { return {ErrorCode::kUnauthenticated, "the token is unknown or was revoked"}; }

bool HasLeft(const std::weak_ptr<Visitor>& visitor) { return visitor.expired(); }

}  // namespace

Visitor::Visitor(std::string_view token, Evictor evict)
    : token_hash_(token.empty() ? "" : HashSecret(token)), evict_(std::move(evict)) {}

Visitors::Visitors(Database& database, Access access, std::chrono::seconds idle_limit)
    : database_(database), access_(access), idle_limit_(idle_limit) {}

std::shared_ptr<Visitor> Visitors::Admit(std::string_view token, Visitor::Evictor evict) {
  auto visitor = std::make_shared<Visitor>(token, std::move(evict));
  const std::scoped_lock lock(mutex_);
  if (closed_) throw Stopping();
  if (visitors_.size() >= limits::kStreams && std::erase_if(visitors_, HasLeft) == 0) {
    throw Error(ErrorCode::kResourceExhausted, "the limit of {} open streams is reached",
                limits::kStreams);
  }
  visitors_.push_back(visitor);
  return visitor;
}

std::string Visitors::Identify(Visitor& visitor) {
  if (access_ == Access::kOpen) return "";
  if (visitor.token_hash_.empty()) {
    throw Error(ErrorCode::kUnauthenticated,
                "this server needs a token from its host: set ARENA_TOKEN, or send the header "
                "`authorization: Bearer TOKEN`");
  }
  std::optional<std::string> owner = FindTokenOwner(database_, visitor.token_hash_);
  if (!owner) throw BadToken();
  visitor.identified_ = true;
  return *std::move(owner);
}

void Visitors::RequireOwner(const std::string& visitor_owner, const std::string& owner) const {
  if (access_ == Access::kToken && visitor_owner != owner) {
    throw Error(ErrorCode::kPermissionDenied, "this match belongs to another owner");
  }
}

void Visitors::Sweep() {
  const auto now = Visitor::Clock::now();
  std::vector<std::shared_ptr<Visitor>> identified;
  for (const auto& visitor : Present()) {
    const auto active_at = visitor->active_at_.load();
    const auto allowed = active_at == visitor->arrived_at_
                             ? std::min(idle_limit_, limits::kFirstRequestTime)
                             : idle_limit_;
    if (now - active_at > allowed) {
      visitor->Evict(Error(ErrorCode::kDeadlineExceeded,
                           "the stream was idle for longer than the limit of {} s",
                           allowed.count()));
    } else if (now > visitor->deadline_.load()) {
      visitor->Evict(OutOfTime());
    } else if (visitor->identified_) {
      identified.push_back(visitor);
    }
  }
  if (identified.empty()) return;
  const std::set<std::string> valid = TokenHashes(database_);
  for (const auto& visitor : identified) {
    if (!valid.contains(visitor->token_hash_)) visitor->Evict(BadToken());
  }
}

void Visitors::Close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  for (const auto& visitor : Present()) visitor->Evict(Stopping());
}

std::vector<std::shared_ptr<Visitor>> Visitors::Present() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(visitors_, HasLeft);
  std::vector<std::shared_ptr<Visitor>> present;
  for (const auto& weak : visitors_) {
    if (auto visitor = weak.lock()) present.push_back(std::move(visitor));
  }
  return present;
}

Error OutOfTime() {
  return {ErrorCode::kFailedPrecondition, "a ranked match must end within the limit of {} hours",
          limits::kRankedMatchTime.count()};
}

}  // namespace arena
