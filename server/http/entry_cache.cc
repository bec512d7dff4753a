#include "server/http/entry_cache.h"

#include <algorithm>
#include <utility>

namespace arena {
namespace {

constexpr std::size_t kMaxCachedEntries = 16;

}  // namespace

SharedReply EntryCache::Json(std::uint32_t id) {
  const std::scoped_lock lock(mutex_);
  auto standings = StandingsWith(id);
  const auto known = by_id_.find(id);
  if (standings && known != by_id_.end() && known->second.standings == standings) {
    return known->second.json;
  }

  v1::GetEntryRequest request;
  request.set_id(id);
  SharedReply json = JsonReply(board_.Entry(request));
  if (by_id_.size() == kMaxCachedEntries) by_id_.clear();
  by_id_[id] = {std::move(standings), json};
  return json;
}

std::shared_ptr<const v1::GetLeaderboardResponse> EntryCache::StandingsWith(std::uint32_t id) {
  for (const v1::TaskSpec& task : tasks_.tasks()) {
    auto standings = board_.Standings(task.name());
    const auto& entries = standings->entries();
    if (std::ranges::find(entries, id, &v1::Entry::id) != entries.end()) return standings;
  }
  return nullptr;
}

}  // namespace arena
