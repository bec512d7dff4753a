#include "client/report/match_log.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <vector>

#include "client/core/features.h"
#include "common/error.h"

namespace arena {
namespace {

// No number takes more, with its separators.
constexpr std::size_t kMostNumberChars = 32;

template <typename Feature>
struct LoggedRound {
  std::uint32_t run;
  std::uint32_t round;
  std::span<const Feature> context;
  std::uint32_t action;
  std::optional<double> probability;
  double reward;
};

// Writes a number in its shortest exact form, then a separator, and gives the new end.
template <typename Number>
char* Put(char* end, Number number, char separator) {
  end = std::to_chars(end, end + kMostNumberChars, number).ptr;
  *end = separator;
  return end + 1;
}

template <typename Feature>
char* PutCsv(char* end, const LoggedRound<Feature>& round) {
  end = Put(Put(end, round.run, ','), round.round, ',');
  for (const Feature value : round.context) end = Put(end, value, ',');
  end = Put(end, round.action, ',');
  end = round.probability ? Put(end, *round.probability, ',') : std::fill_n(end, 1, ',');
  return Put(end, round.reward, '\n');
}

template <typename Feature>
char* PutVw(char* end, const LoggedRound<Feature>& round) {
  end = Put(end, round.action + 1, ':');
  // Subtracting, unlike negating, never gives -0.
  end = Put(end, 0 - round.reward, round.probability ? ':' : ' ');
  if (round.probability) end = Put(end, *round.probability, ' ');
  end = std::copy_n("| ", 2, end);
  for (std::size_t i = 0; i < round.context.size(); ++i) {
    if (round.context[i] != 0) end = Put(Put(end, i, ':'), round.context[i], ' ');
  }
  end[-1] = '\n';
  return end;
}

std::string CsvHeader(const v1::TaskSpec& task) {
  std::string header = "run,round,";
  for (std::size_t i = 0; i < NumFeatures(task); ++i) header += fmt::format("context_{},", i);
  return header + "action,probability,reward\n";
}

}  // namespace

std::string_view MatchLogFormatter::Format(const v1::ExportMatchResponse& piece) {
  text_.clear();
  if (piece.has_task()) {
    task_ = piece.task();
    if (format_ == LogFormat::kCsv) text_ = CsvHeader(task_);
  }
  if (task_.dtype() == "uint8") {
    AppendRounds<std::uint8_t>(piece);
  } else {
    AppendRounds<float>(piece);
  }
  return text_;
}

template <typename Feature>
void MatchLogFormatter::AppendRounds(const v1::ExportMatchResponse& piece) {
  std::vector<Feature> context(NumFeatures(task_));
  const std::span context_bytes = std::as_writable_bytes(std::span(context));
  const std::span data = std::as_bytes(std::span(piece.contexts().data()));
  const int count = piece.actions_size();
  if (piece.rewards_size() != count || data.size() != count * context_bytes.size()) {
    throw Error(ErrorCode::kInternal, "the server sent a log whose columns differ in length");
  }
  const bool has_probabilities = piece.probabilities_size() == count;
  if (!has_probabilities) rounds_without_probability_ += count;

  const auto put = format_ == LogFormat::kCsv ? PutCsv<Feature> : PutVw<Feature>;
  // Room for the longest line, so that no number needs a check of its own.
  std::vector<char> line((2 * context.size() + 5) * kMostNumberChars);
  for (int i = 0; i < count; ++i) {
    std::ranges::copy(data.subspan(i * context_bytes.size(), context_bytes.size()),
                      context_bytes.begin());
    const auto probability =
        has_probabilities ? std::optional(piece.probabilities(i)) : std::nullopt;
    text_.append(line.data(),
                 put(line.data(), {piece.run(), piece.contexts().first_round() + i, context,
                                   piece.actions(i), probability, piece.rewards(i)}));
  }
}

}  // namespace arena
