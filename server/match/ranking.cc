#include "server/match/ranking.h"

#include <algorithm>
#include <tuple>

#include "common/results.h"

namespace arena {

void RankEntries(std::uint32_t final_runs, v1::GetLeaderboardResponse& board) {
  // An exam counts only in full, so that stopping after a lucky start does not pay.
  const std::uint32_t runs_needed = final_runs > 0 ? final_runs : 5;
  auto& entries = *board.mutable_entries();
  for (v1::Entry& entry : entries) entry.set_provisional(entry.result().runs() < runs_needed);

  const auto order = [](const v1::Entry* entry) {
    const v1::Result& result = entry->result();
    return std::tuple(entry->provisional(), result.regret() + result.ci95(), entry->id());
  };
  std::sort(entries.pointer_begin(), entries.pointer_end(),
            [&](const v1::Entry* a, const v1::Entry* b) { return order(a) < order(b); });

  for (int i = 0; i < entries.size(); ++i) {
    entries[i].set_rank(i + 1);
    entries[i].set_tied_with_previous(i > 0 && !MeansDiffer(RegretSample(entries[i - 1].result()),
                                                            RegretSample(entries[i].result())));
  }
}

}  // namespace arena
