#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "server/http/http_server.h"
#include "server/http/reply.h"

namespace arena {

// Speaks HTTP/1.1, with or without TLS, for a read-only site. One thread moves all bytes without
// blocking, so a slow or silent client holds a socket and never a thread.
class HttpListener {
 public:
  // Answers a GET of a path and query. Several threads call it at once, and it may block.
  using Handler = std::function<SharedReply(std::string_view target)>;

  HttpListener(const HttpOptions& options, Handler handler);
  ~HttpListener();

  int port() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace arena
