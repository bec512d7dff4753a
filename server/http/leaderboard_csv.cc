#include "server/http/leaderboard_csv.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <map>
#include <string_view>
#include <vector>

#include "common/results.h"

namespace arena {
namespace {

// Spreadsheets that split at semicolons or tabs see a new cell begin after those too.
std::string TextCell(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@";
  constexpr std::string_view kCellEnds = ";\t\r\n";
  std::string cell;
  bool at_cell_start = true;
  for (const char letter : text) {
    if (at_cell_start && kFormulaStarts.find(letter) != std::string_view::npos) cell += '\'';
    cell += letter;
    at_cell_start = kCellEnds.find(letter) != std::string_view::npos ||
                    (at_cell_start && (letter == ' ' || letter == '"'));
  }
  if (cell.find_first_of(",\";\t\r\n") == std::string::npos) return cell;
  return fmt::format("\"{}\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}));
}

std::string FormatMetrics(const v1::Entry& entry) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] :
       std::map<std::string_view, double>(entry.metrics().begin(), entry.metrics().end())) {
    pairs.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::to_string(fmt::join(pairs, " "));
}

std::string FormatRecoveries(const v1::Result& result) {
  std::vector<std::string> rounds;
  for (const v1::Recovery& recovery : result.recoveries()) {
    rounds.push_back(recovery.runs() == 0 ? "never" : fmt::to_string(recovery.rounds()));
  }
  return fmt::to_string(fmt::join(rounds, " "));
}

}  // namespace

std::string LeaderboardCsv(std::span<const v1::GetLeaderboardResponse> boards) {
  std::string csv =
      "task,id,rank,owner,agent,params,runs,regret,ci95,regret_bound,provisional,"
      "tied_with_previous,abandoned,observed,expected,optimal,phase_regrets,recovery_rounds,"
      "self_reported\r\n";
  for (const v1::GetLeaderboardResponse& board : boards) {
    for (const v1::Entry& entry : board.entries()) {
      const v1::Result& result = entry.result();
      fmt::format_to(std::back_inserter(csv),
                     "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n",
                     TextCell(board.task()), entry.id(), entry.rank(), TextCell(entry.owner()),
                     TextCell(result.agent()), TextCell(FormatParams(result.params())),
                     result.runs(), result.regret(), result.ci95(), result.regret() + result.ci95(),
                     entry.provisional(), entry.tied_with_previous(), entry.abandoned(),
                     result.observed().overall(), result.expected().overall(),
                     result.optimal().overall(), fmt::join(result.phase_regrets(), " "),
                     FormatRecoveries(result), TextCell(FormatMetrics(entry)));
    }
  }
  return csv;
}

}  // namespace arena
