#include "server/http/http_server.h"

#include "server/http/listener.h"
#include "server/http/routes.h"

namespace arena {

HttpServer::HttpServer(const HttpOptions& options, Board& board, Metrics& metrics)
    : routes_(std::make_unique<Routes>(board, metrics, options.grpc_port)),
      listener_(std::make_unique<HttpListener>(
          options, [this](std::string_view target) { return routes_->Get(target); })) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return listener_->port(); }

}  // namespace arena
