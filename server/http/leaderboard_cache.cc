#include "server/http/leaderboard_cache.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wrappers.pb.h>

#include <utility>

#include "common/results.h"
#include "server/http/leaderboard_csv.h"

namespace arena {
namespace {

// Equal messages give equal bytes, whatever order their maps are in.
std::string CanonicalBytes(const google::protobuf::Message& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  google::protobuf::io::CodedOutputStream stream(&array);
  stream.SetSerializationDeterministic(true);
  message.SerializeWithCachedSizes(&stream);
  stream.Trim();
  return bytes;
}

}  // namespace

SharedReply LeaderboardCache::Json(const Standings& standings) {
  const std::scoped_lock lock(mutex_);
  Rendered& rendered = Find(standings);
  if (!rendered.json) {
    rendered.json = OkReply(kJsonType, RenderJson(*standings, rendered.fragments));
  }
  return rendered.json;
}

SharedReply LeaderboardCache::Csv(const Standings& standings) {
  const std::scoped_lock lock(mutex_);
  Rendered& rendered = Find(standings);
  if (!rendered.csv) {
    rendered.csv = OkReply("text/csv; charset=utf-8", LeaderboardCsv({standings.get(), 1}));
  }
  return rendered.csv;
}

LeaderboardCache::Rendered& LeaderboardCache::Find(const Standings& standings) {
  Rendered& rendered = by_task_[standings->task()];
  if (rendered.standings != standings) {
    rendered.standings = standings;
    rendered.json = rendered.csv = nullptr;
  }
  return rendered;
}

// Protobuf writes JSON far more slowly than bytes. A match changes one result but may move every
// rank, so results are rendered apart from the rest of their entries, and both are reused.
std::string LeaderboardCache::RenderJson(const v1::GetLeaderboardResponse& board,
                                         Fragments& fragments) {
  Fragments earlier = std::exchange(fragments, {});
  const auto render = [&](const google::protobuf::Message& message) -> const std::string& {
    std::string key = CanonicalBytes(message).append(message.GetTypeName());
    if (auto known = earlier.extract(key)) {
      return fragments.insert(std::move(known)).position->second;
    }
    return fragments.try_emplace(std::move(key), ToJson(message)).first->second;
  };

  google::protobuf::StringValue task;
  task.set_value(board.task());
  std::string json = R"({"task":)" + ToJson(task) + R"(,"entries":[)";
  for (v1::Entry entry : board.entries()) {
    const std::string& result = render(entry.result());
    entry.clear_result();
    if (json.back() != '[') json += ',';
    json += render(entry);
    json.pop_back();  // Reopens the object.
    json.append(R"(,"result":)").append(result) += '}';
  }
  json += "]}";
  return json;
}

}  // namespace arena
