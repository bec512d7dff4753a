#include "server/host/host.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "common/log.h"
#include "server/host/live_match.h"
#include "server/host/settlement.h"
#include "server/store/matches.h"

namespace arena {

Host::Host(const HostOptions& options, std::vector<std::shared_ptr<const Task>> tasks)
    : options_(options),
      database_(options.database, Database::Role::kServer),
      tasks_(std::move(tasks), database_),
      visitors_(database_, options.access, options.idle) {
  RestartGrace(database_);
  Repeat([this] {
    ForgetUnheldMatches();
    visitors_.Sweep();
  });
  Repeat([this] { DeleteOldPractice(); });
  Repeat([this] {
    ParkStragglers();
    ExpireWaitingMatches();
  });
}

Host::~Host() { Stop(); }

std::shared_ptr<LiveMatch> Host::Acquire(const std::string& match_id) {
  const std::scoped_lock lock(mutex_);
  std::weak_ptr<LiveMatch>& slot = live_[match_id];
  std::shared_ptr<LiveMatch> match = slot.lock();
  if (!match) slot = match = std::make_shared<LiveMatch>(*this, match_id);
  return match;
}

void Host::ParkLater(std::shared_ptr<LiveMatch> match) {
  const std::scoped_lock lock(mutex_);
  unparked_.push_back(std::move(match));
}

std::chrono::milliseconds Host::TimeLeft(Timestamp started_at) const {
  return std::max(started_at, started_at_) + options_.ranked_match_time - Now();
}

void Host::Stop() {
  stop_.request_stop();
  visitors_.Close();
}

void Host::Repeat(std::function<void()> chore) {
  housekeepers_.emplace_back([stop = stop_token(), chore = std::move(chore)] {
    constexpr std::chrono::milliseconds kPeriod{250};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    std::string last_failure;
    while (!timer.wait_for(lock, stop, kPeriod, [&] { return stop.stop_requested(); })) {
      try {
        chore();
        last_failure.clear();
      } catch (const std::exception& error) {
        if (std::exchange(last_failure, error.what()) != error.what() && !stop.stop_requested()) {
          log::Failure("{}", error.what());
        }
      }
    }
  });
}

void Host::ForgetUnheldMatches() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(live_, [](const auto& slot) { return slot.second.expired(); });
}

void Host::ParkStragglers() {
  // Only this thread removes any, so the first stays the first.
  std::unique_lock lock(mutex_);
  while (!unparked_.empty()) {
    const std::shared_ptr<LiveMatch> match = unparked_.front();
    lock.unlock();
    match->Park();
    lock.lock();
    unparked_.erase(unparked_.begin());
  }
}

void Host::ExpireWaitingMatches() {
  const Timestamp latest = Now() - options_.grace;
  for (const std::string& id : MatchesWaitingSince(database_, latest)) {
    if (stop_.stop_requested()) return;
    try {
      Acquire(id)->WhileUnloaded([&] { SettleIfWaiting(*this, id, latest); });
    } catch (const Error& error) {
      // One match that cannot be replayed must not hold up the rest.
      RestartGrace(database_, id);
      log::Warning("match {} stays open: {}", id, error.what());
    }
  }
}

void Host::DeleteOldPractice() {
  while (!stop_.stop_requested() &&
         ExpirePractice(database_, Now() - limits::kPracticeAge, limits::kPracticeBytes)) {
  }
}

}  // namespace arena
