#include "server/host/board.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "common/results.h"
#include "common/wire.h"
#include "server/host/host.h"
#include "server/store/entries.h"
#include "server/store/matches.h"

namespace arena {
namespace {

std::uint32_t PagePosition(const std::string& token) {
  std::uint32_t position = 0;
  if (!token.empty() && !absl::SimpleAtoi(token, &position)) {
    throw InvalidArgument("page_token must be empty, or a reply's next_page_token");
  }
  return position;
}

}  // namespace

struct Board::Cache {
  struct Snapshot {
    std::int64_t revision = -1;
    std::shared_ptr<const v1::GetLeaderboardResponse> standings;
  };

  std::mutex mutex;
  std::map<std::string, Snapshot> by_task;
};

Board::Board(Host& host) : host_(host), cache_(std::make_unique<Cache>()) {}

Board::~Board() = default;

v1::ListTasksResponse Board::Tasks() const {
  v1::ListTasksResponse response;
  for (const auto& task : host_.tasks().served()) {
    v1::TaskSpec& spec = *response.add_tasks();
    spec = task->spec();
    spec.clear_feature_mean();
    spec.clear_feature_std();
  }
  return response;
}

std::shared_ptr<const v1::GetLeaderboardResponse> Board::Standings(std::string_view task) {
  const v1::TaskSpec& spec = host_.tasks().Named(task)->spec();
  const std::scoped_lock lock(cache_->mutex);
  Cache::Snapshot& snapshot = cache_->by_task[spec.name()];
  const std::int64_t revision = StandingsRevision(host_.database(), spec.fingerprint());
  if (revision != snapshot.revision) {
    auto standings = ReadStandings(host_.database(), spec.fingerprint(), spec.final_runs());
    standings.set_task(spec.name());
    snapshot = {revision, std::make_shared<v1::GetLeaderboardResponse>(std::move(standings))};
  }
  return snapshot.standings;
}

v1::GetLeaderboardResponse Board::StandingsPage(const v1::GetLeaderboardRequest& request) {
  const auto standings = Standings(request.task());
  const std::int64_t page_size = request.page_size() == 0 ? 100 : request.page_size();
  v1::GetLeaderboardResponse page;
  page.set_task(standings->task());
  std::size_t bytes = 0;
  for (std::int64_t i = PagePosition(request.page_token()); i < standings->entries_size(); ++i) {
    if (page.entries_size() == page_size || bytes > kMaxMessageBytes / 2) {
      page.set_next_page_token(std::to_string(i));
      break;
    }
    *page.add_entries() = standings->entries(static_cast<int>(i));
    bytes += page.entries().rbegin()->ByteSizeLong();
  }
  return page;
}

v1::GetEntryResponse Board::Entry(const v1::GetEntryRequest& request) {
  const auto task = host_.tasks().Served(EntryFingerprint(host_.database(), request.id()));
  const auto standings =
      task ? Standings(task->spec().name()) : std::make_shared<const v1::GetLeaderboardResponse>();
  const auto entry = std::ranges::find(standings->entries(), request.id(), &v1::Entry::id);
  if (entry == standings->entries().end()) {
    throw Error(ErrorCode::kNotFound, "no leaderboard has an entry with id {}", request.id());
  }

  v1::GetEntryResponse response;
  *response.mutable_entry() = *entry;
  v1::Result& result = *response.mutable_entry()->mutable_result();
  const bool with_curves = request.page_token().empty();
  v1::Result all_curves;
  std::size_t bytes = 0;
  const auto add_match = [&](std::int64_t number, v1::Result match) {
    v1::Result details;
    details.mutable_scores()->Swap(match.mutable_scores());
    details.mutable_match_ids()->Swap(match.mutable_match_ids());
    bytes += details.ByteSizeLong();
    // One match's scores always fit, since they came in one Step.
    if (result.scores().empty() || bytes < kMaxMessageBytes / 2) {
      result.MergeFrom(details);
    } else if (response.next_page_token().empty()) {
      response.set_next_page_token(std::to_string(number));
    }
    if (with_curves) MergeResult(match, all_curves);
    return with_curves || response.next_page_token().empty();
  };
  ReadEntryResults(host_.database(), request.id(), PagePosition(request.page_token()), add_match);
  if (with_curves) result.mutable_curves()->Swap(all_curves.mutable_curves());
  return response;
}

v1::OpenMatches Board::OpenMatches(std::string_view task) const {
  return ListOpenMatches(host_.database(), host_.tasks().Named(task)->spec());
}

void Board::CheckHealth() { host_.database().CheckWritable(); }

}  // namespace arena
