#include "client/report/match_log.h"

#include <fmt/compile.h>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "client/core/features.h"
#include "common/error.h"

namespace arena {
namespace {

// No feature takes more, with its separator and its index.
constexpr std::size_t kMostFeatureChars = 48;

template <typename Feature>
struct LoggedRound {
  std::uint32_t run;
  std::uint32_t round;
  std::span<const Feature> context;
  std::uint32_t action;
  std::optional<double> probability;
  double reward;
};

// Features are nearly all of a log, so they are written with no check of the buffer between them.
template <typename Write>
void AppendFeatures(fmt::memory_buffer& text, std::size_t count, Write write) {
  const std::size_t size = text.size();
  text.resize(size + count * kMostFeatureChars);
  char* end = text.data() + size;
  for (std::size_t i = 0; i < count; ++i) end = write(end, i);
  text.resize(end - text.data());
}

template <typename Feature>
void AppendCsv(const LoggedRound<Feature>& round, fmt::memory_buffer& text) {
  const fmt::appender out(text);
  fmt::format_to(out, FMT_COMPILE("{},{}"), round.run, round.round);
  AppendFeatures(text, round.context.size(), [&](char* end, std::size_t i) {
    *end++ = ',';
    return fmt::format_to(end, FMT_COMPILE("{}"), round.context[i]);
  });
  fmt::format_to(out, FMT_COMPILE(",{},"), round.action);
  if (round.probability) fmt::format_to(out, FMT_COMPILE("{}"), *round.probability);
  fmt::format_to(out, FMT_COMPILE(",{}\n"), round.reward);
}

template <typename Feature>
void AppendVw(const LoggedRound<Feature>& round, fmt::memory_buffer& text) {
  const fmt::appender out(text);
  // Subtracting, unlike negating, never gives -0.
  fmt::format_to(out, FMT_COMPILE("{}:{}"), round.action + 1, 0 - round.reward);
  if (round.probability) fmt::format_to(out, FMT_COMPILE(":{}"), *round.probability);
  text.append(std::string_view(" |"));
  AppendFeatures(text, round.context.size(), [&](char* end, std::size_t i) {
    const Feature value = round.context[i];
    return value == 0 ? end : fmt::format_to(end, FMT_COMPILE(" {}:{}"), i, value);
  });
  text.push_back('\n');
}

void AppendCsvHeader(const v1::TaskSpec& task, fmt::memory_buffer& text) {
  text.append(std::string_view("run,round,"));
  for (std::size_t i = 0; i < NumFeatures(task); ++i) {
    fmt::format_to(fmt::appender(text), "context_{},", i);
  }
  text.append(std::string_view("action,probability,reward\n"));
}

}  // namespace

std::string_view MatchLogFormatter::Format(const v1::ExportMatchResponse& piece) {
  text_.clear();
  if (piece.has_task()) {
    task_ = piece.task();
    if (format_ == LogFormat::kCsv) AppendCsvHeader(task_, text_);
  }
  if (task_.dtype() == "uint8") {
    AppendRounds<std::uint8_t>(piece);
  } else {
    AppendRounds<float>(piece);
  }
  return {text_.data(), text_.size()};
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

  const auto append = format_ == LogFormat::kCsv ? AppendCsv<Feature> : AppendVw<Feature>;
  for (int i = 0; i < count; ++i) {
    std::ranges::copy(data.subspan(i * context_bytes.size(), context_bytes.size()),
                      context_bytes.begin());
    append({piece.run(), piece.contexts().first_round() + i, context, piece.actions(i),
            has_probabilities ? std::optional(piece.probabilities(i)) : std::nullopt,
            piece.rewards(i)},
           text_);
  }
}

}  // namespace arena
