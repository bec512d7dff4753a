#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace arena {

class Board;
class HttpListener;
class Metrics;
class Routes;

struct HttpOptions {
  std::string address;  // HOST:PORT. Port 0 picks a free one.
  // PEM files. Both are empty for plain HTTP.
  std::filesystem::path tls_cert, tls_key;
  // Where agents play. The page prints it in the command that fills an empty board.
  int grpc_port = 0;
};

// Serves the page and the read-only API on a fixed number of its own threads.
class HttpServer {
 public:
  // Binds, or throws an Error that names the address. Both references must outlive the server.
  HttpServer(const HttpOptions& options, Board& board, Metrics& metrics);
  // Drops every connection, and waits only for calls into the board that have begun.
  ~HttpServer();

  int port() const;

 private:
  std::unique_ptr<Routes> routes_;
  std::unique_ptr<HttpListener> listener_;
};

}  // namespace arena
