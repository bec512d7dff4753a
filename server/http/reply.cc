#include "server/http/reply.h"

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>

#include <utility>

#include "common/crypto.h"
#include "common/results.h"

namespace arena {

SharedReply OkReply(std::string_view content_type, std::string body) {
  std::string etag = fmt::format("\"{:.32}\"", ToHex(Hash(body)));
  return std::make_shared<Reply>(Reply{200, content_type, std::move(body), std::move(etag)});
}

SharedReply JsonReply(const google::protobuf::Message& message) {
  return OkReply(kJsonType, ToJson(message));
}

SharedReply ErrorReply(int status, std::string_view message) {
  google::protobuf::Struct error;
  (*error.mutable_fields())["error"].set_string_value(message);
  return std::make_shared<Reply>(Reply{status, kJsonType, ToJson(error)});
}

}  // namespace arena
