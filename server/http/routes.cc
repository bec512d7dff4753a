#include "server/http/routes.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <chrono>
#include <utility>

#include "common/error.h"
#include "common/log.h"
#include "server/http/page/page_files.h"

namespace arena {
namespace {

using TextPair = std::pair<std::string_view, std::string_view>;

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  std::string byte;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      decoded += text[at] == '+' ? ' ' : text[at];
    } else if (at + 2 < text.size() && absl::HexStringToBytes(text.substr(at + 1, 2), &byte)) {
      decoded += byte;
      at += 2;
    } else {
      throw InvalidArgument("{:?} has a % without two hexadecimal digits", text);
    }
  }
  return decoded;
}

std::map<std::string, std::string> ParseQuery(std::string_view query) {
  std::map<std::string, std::string> values;
  for (const std::string_view part : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const TextPair pair = absl::StrSplit(part, absl::MaxSplits('=', 1));
    values[PercentDecode(pair.first)] = PercentDecode(pair.second);
  }
  return values;
}

int HttpStatus(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalidArgument:
    case ErrorCode::kFailedPrecondition:
      return 400;
    case ErrorCode::kNotFound:
      return 404;
    case ErrorCode::kResourceExhausted:
    case ErrorCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

}  // namespace

Routes::Routes(Board& board, Metrics& metrics, int grpc_port)
    : board_(board), metrics_(metrics), entries_(board) {
  for (const PageFile& file : PageFiles()) {
    constant_replies_[file.path] = OkReply(file.content_type, std::string(file.text));
  }
  constant_replies_["/api/v1/tasks"] = JsonReply(board.Tasks());
  constant_replies_["/api/v1/server"] =
      OkReply(kJsonType, fmt::format(R"({{"grpc_port":{}}})", grpc_port));
}

SharedReply Routes::Get(std::string_view target) {
  const auto start = std::chrono::steady_clock::now();
  try {
    SharedReply reply = Route(target);
    metrics_.RequestAnswered(Metrics::Request::kHttp, std::chrono::steady_clock::now() - start);
    return reply;
  } catch (const Error& error) {
    metrics_.RequestRefused(error.code());
    return ErrorReply(HttpStatus(error.code()), error.what());
  } catch (const std::exception& error) {
    log::Failure("GET {:?} failed: {}", target, error.what());
    metrics_.RequestRefused(ErrorCode::kInternal);
    return ErrorReply(500, "the server failed; its log says why");
  }
}

SharedReply Routes::Route(std::string_view target) {
  const auto [path, query_text] = TextPair(absl::StrSplit(target, absl::MaxSplits('?', 1)));
  if (constant_replies_.contains(path)) return constant_replies_.at(path);

  auto query = ParseQuery(query_text);
  if (path == "/api/v1/leaderboard") return Leaderboard(query["task"], query["format"]);
  if (path == "/api/v1/entry") return Entry(query["id"], query["page_token"]);
  if (path == "/api/v1/matches") return JsonReply(board_.OpenMatches(query["task"]));
  if (path == "/healthz") return Health();
  if (path == "/metrics") {
    return OkReply("text/plain; version=0.0.4; charset=utf-8", metrics_.Text());
  }
  throw Error(ErrorCode::kNotFound,
              "there is nothing at {:?}; try /, /api/v1/leaderboard, /api/v1/tasks, /api/v1/entry, "
              "/api/v1/matches, /healthz or /metrics",
              path);
}

SharedReply Routes::Leaderboard(std::string_view task, std::string_view format) {
  if (format.empty() || format == "json") return leaderboards_.Json(board_.Standings(task));
  if (format == "csv") return leaderboards_.Csv(board_.Standings(task));
  throw InvalidArgument("unknown format {:?}; the formats are json and csv", format);
}

SharedReply Routes::Entry(std::string_view id, std::string_view page_token) {
  std::uint32_t number = 0;
  if (!absl::SimpleAtoi(id, &number)) {
    throw InvalidArgument("id must be an entry's number, not {:?}", id);
  }
  if (page_token.empty()) return entries_.Json(number);
  v1::GetEntryRequest request;
  request.set_id(number);
  request.set_page_token(page_token);
  return JsonReply(board_.Entry(request));
}

// A check may wait seconds for a locked database. Requests that arrive meanwhile share its verdict,
// so that those waits never add up.
SharedReply Routes::Health() {
  const auto arrival = std::chrono::steady_clock::now();
  const std::scoped_lock lock(health_mutex_);
  if (health_checked_ <= arrival) {
    try {
      board_.CheckHealth();
      health_failure_.clear();
    } catch (const Error& error) {
      health_failure_ = error.what();
    }
    health_checked_ = std::chrono::steady_clock::now();
  }
  if (!health_failure_.empty()) throw Error(ErrorCode::kUnavailable, "{}", health_failure_);
  return OkReply("text/plain; charset=utf-8", "ok\n");
}

}  // namespace arena
