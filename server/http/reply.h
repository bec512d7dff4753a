#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace arena {

inline constexpr std::string_view kJsonType = "application/json";

struct Reply {
  int status = 200;
  std::string_view content_type;  // Always a literal.
  std::string body;
  std::string etag;  // Empty for errors.
};

// Replies are shared, so that a cached one goes to any number of clients without a copy.
using SharedReply = std::shared_ptr<const Reply>;

SharedReply OkReply(std::string_view content_type, std::string body);
SharedReply JsonReply(const google::protobuf::Message& message);

// The body is {"error": message}.
SharedReply ErrorReply(int status, std::string_view message);

}  // namespace arena
