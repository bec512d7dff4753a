#include "server/http/listener.h"

#include <unistd.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>
#include <list>
#include <optional>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

#include "common/error.h"
#include "common/program.h"
#include "server/net/accept.h"

namespace arena {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using RequestParser = http::request_parser<http::empty_body>;

constexpr std::size_t kMaxConnections = 512;
constexpr std::uint32_t kMaxRequestBytes = 16 << 10;
// Each covers the whole transfer, however the bytes trickle.
constexpr std::chrono::seconds kRequestTime{10};
constexpr std::chrono::seconds kReplyTime{60};
constexpr std::chrono::seconds kLingerTime{1};
constexpr std::size_t kHandlerThreads = 4;

constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

// Lowers the calling thread's priority, so that steps seldom queue for a core behind a page. Beside
// a busy thread it still gets a tenth of the time.
void YieldToPlay() {
  [[maybe_unused]] thread_local const int kNiceness = nice(10);  // On Linux, for this thread only.
}

std::optional<asio::ssl::context> LoadTls(const HttpOptions& options) {
  if (options.tls_cert.empty() && options.tls_key.empty()) return std::nullopt;
  asio::ssl::context tls(asio::ssl::context::tls_server);
  try {
    // The key goes first: OpenSSL then drops it if the certificate is another key's.
    tls.use_private_key(asio::buffer(ReadFile(options.tls_key)), asio::ssl::context::pem);
    tls.use_certificate_chain(asio::buffer(ReadFile(options.tls_cert)));
  } catch (const boost::system::system_error& failure) {
    throw InvalidArgument("{} and {} are not a PEM certificate and key: {}",
                          options.tls_cert.string(), options.tls_key.string(),
                          failure.code().message());
  }
  if (SSL_CTX_check_private_key(tls.native_handle()) != 1) {
    throw InvalidArgument("{} is not the key of the certificate {}", options.tls_key.string(),
                          options.tls_cert.string());
  }
  return tls;
}

// Null if the request deserves an answer from the handler.
SharedReply Refusal(const boost::system::error_code& error, const RequestParser& parser) {
  if (error == http::error::header_limit) {
    return ErrorReply(431, fmt::format("a request may have at most {} bytes", kMaxRequestBytes));
  }
  if (error) return ErrorReply(400, "this is not an HTTP request: " + error.message());
  if (parser.get().method() != http::verb::get && parser.get().method() != http::verb::head) {
    return ErrorReply(405, "only GET and HEAD are allowed; agents play through gRPC");
  }
  if (!parser.is_done()) return ErrorReply(413, "a request may not have a body");
  return nullptr;
}

std::string ResponseHead(const Reply& reply, bool unchanged, bool keep_alive) {
  http::response<http::empty_body> head;
  head.result(unchanged ? 304 : reply.status);
  head.keep_alive(keep_alive);
  if (!unchanged) {
    head.set(http::field::content_type, reply.content_type);
    head.content_length(reply.body.size());
  }
  if (!reply.etag.empty()) head.set(http::field::etag, reply.etag);
  if (head.result() == http::status::method_not_allowed) head.set(http::field::allow, "GET, HEAD");
  head.set(http::field::cache_control, "no-cache");
  head.set("Content-Security-Policy", kContentSecurityPolicy);
  head.set("X-Content-Type-Options", "nosniff");
  head.set("Referrer-Policy", "no-referrer");
  return (std::ostringstream() << head.base()).str();
}

// A socket with a deadline. Closing it fails whatever its coroutine waits for, which ends that.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // Stays in `by_age`, which is ordered by the last call of CloseAfter, until it is closed.
  Connection(tcp::socket socket, std::list<Connection*>& by_age)
      : socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        by_age_(by_age),
        place_(by_age.insert(by_age.end(), this)) {}
  ~Connection() { Close(); }

  tcp::socket& socket() { return socket_; }

  void CloseAfter(std::chrono::seconds time) {
    if (!socket_.is_open()) return;
    by_age_.splice(by_age_.end(), by_age_, place_);
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->Close();
    });
  }

  void Close() {
    if (!socket_.is_open()) return;
    by_age_.erase(place_);
    const tcp::socket closing = std::move(socket_);
  }

 private:
  tcp::socket socket_;
  asio::steady_timer timer_;
  std::list<Connection*>& by_age_;
  std::list<Connection*>::iterator place_;
};

}  // namespace

class HttpListener::Loop {
 public:
  Loop(const HttpOptions& options, Handler handler)
      : handler_(std::move(handler)),
        tls_(LoadTls(options)),
        acceptors_(Listen(io_.get_executor(), options.address, "HTTP")),
        port_(acceptors_.front().local_endpoint().port()) {
    for (tcp::acceptor& acceptor : acceptors_) asio::co_spawn(io_, Admit(acceptor), asio::detached);
    thread_ = std::jthread([this] {
      YieldToPlay();
      io_.run();
    });
  }

  ~Loop() { io_.stop(); }

  int port() const { return port_; }

 private:
  asio::awaitable<void> Admit(tcp::acceptor& acceptor) {
    for (;;) {
      tcp::socket socket = co_await Accept(acceptor, io_.get_executor());
      // Turning the newcomer away instead would let idle clients lock everyone out.
      if (connections_.size() == kMaxConnections) connections_.front()->Close();
      asio::co_spawn(io_, Serve(std::make_shared<Connection>(std::move(socket), connections_)),
                     asio::detached);
    }
  }

  // A failure of the socket throws, which ends this connection and concerns nobody else.
  asio::awaitable<void> Serve(std::shared_ptr<Connection> connection) {
    tcp::socket& socket = connection->socket();
    connection->CloseAfter(kRequestTime);
    if (tls_) {
      asio::ssl::stream<tcp::socket&> stream(socket, *tls_);
      co_await stream.async_handshake(asio::ssl::stream_base::server);
      co_await AnswerRequests(stream, *connection);
    } else {
      co_await AnswerRequests(socket, *connection);
    }
    // Closing with unread bytes would reset the connection, and could lose the last reply.
    socket.shutdown(tcp::socket::shutdown_send);
    connection->CloseAfter(kLingerTime);
    std::string unread(kMaxRequestBytes, '\0');
    for (;;) co_await socket.async_read_some(asio::buffer(unread));
  }

  template <typename Stream>
  asio::awaitable<void> AnswerRequests(Stream& stream, Connection& connection) {
    boost::beast::flat_buffer buffer;
    for (bool keep_alive = true; keep_alive; connection.CloseAfter(kRequestTime)) {
      RequestParser parser;
      parser.header_limit(kMaxRequestBytes);
      const auto [error, size] =
          co_await http::async_read_header(stream, buffer, parser, asio::as_tuple);
      if (error && !parser.got_some()) co_return;
      connection.CloseAfter(kReplyTime);

      const auto& request = parser.get();
      SharedReply reply = Refusal(error, parser);
      keep_alive = !reply && request.keep_alive();
      if (!reply) reply = co_await asio::co_spawn(handlers_, Handle(request.target()));

      const bool unchanged =
          !reply->etag.empty() && request[http::field::if_none_match].contains(reply->etag);
      const bool bodiless = unchanged || request.method() == http::verb::head;
      const std::string head = ResponseHead(*reply, unchanged, keep_alive);
      const std::array parts{asio::buffer(head),
                             bodiless ? asio::const_buffer() : asio::buffer(reply->body)};
      co_await asio::async_write(stream, parts);
    }
  }

  asio::awaitable<SharedReply> Handle(std::string target) {
    YieldToPlay();
    co_return handler_(target);
  }

  // Destroying `io_` unwinds the coroutines, so what they use comes before it.
  Handler handler_;
  std::optional<asio::ssl::context> tls_;
  std::list<Connection*> connections_;
  asio::io_context io_;
  std::vector<tcp::acceptor> acceptors_;
  int port_;
  asio::thread_pool handlers_{kHandlerThreads};
  std::jthread thread_;
};

HttpListener::HttpListener(const HttpOptions& options, Handler handler)
    : loop_(std::make_unique<Loop>(options, std::move(handler))) {}

HttpListener::~HttpListener() = default;

int HttpListener::port() const { return loop_->port(); }

}  // namespace arena
