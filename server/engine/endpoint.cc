#include "server/engine/endpoint.h"

#include <absl/container/inlined_vector.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <functional>
#include <mutex>
#include <tuple>
#include <utility>

#include "common/wire.h"

namespace arena {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using grpc_engine::SliceBuffer;
using OnDone = absl::AnyInvocable<void(absl::Status)>;

absl::Status ToStatus(const error_code& error) {
  return error ? absl::UnavailableError(error.message()) : absl::OkStatus();
}

Engine::ResolvedAddress ToAddress(const tcp::endpoint& endpoint) {
  return {endpoint.data(), static_cast<socklen_t>(endpoint.size())};
}

// Outlives its endpoint until the last callback has run. gRPC calls it from any thread, and from
// its own callbacks, so those run without the lock.
class SharedSocket : public std::enable_shared_from_this<SharedSocket> {
 public:
  explicit SharedSocket(tcp::socket socket) : socket_(std::move(socket)) {
    socket_.non_blocking(true);
    // With the keepalive pings, this finds a peer that has vanished.
    const auto patience = static_cast<unsigned>(kKeepaliveTimeout.count());
    setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_USER_TIMEOUT, &patience, sizeof patience);
  }

  // Always takes a turn of the loop, so that a flood on one connection holds up no other.
  void Read(SliceBuffer& bytes, OnDone done) {
    RetryWhenReady(tcp::socket::wait_read, &SharedSocket::Receive, bytes, std::move(done));
  }

  // Returns true, and drops `done`, if it has sent everything at once.
  bool Write(SliceBuffer& bytes, OnDone done) {
    const error_code error = Send(bytes);
    if (error == asio::error::would_block) {
      RetryWhenReady(tcp::socket::wait_write, &SharedSocket::Send, bytes, std::move(done));
    } else if (error) {
      asio::post(socket_.get_executor(),
                 [done = std::move(done), error]() mutable { done(ToStatus(error)); });
    }
    return !error;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
  using Transfer = error_code (SharedSocket::*)(SliceBuffer&);

  void RetryWhenReady(tcp::socket::wait_type ready, Transfer transfer, SliceBuffer& bytes,
                      OnDone done) {
    const std::scoped_lock lock(mutex_);
    socket_.async_wait(ready, [self = shared_from_this(), ready, transfer, &bytes,
                               done = std::move(done)](error_code error) mutable {
      if (!error) error = std::invoke(transfer, self, bytes);
      if (error != asio::error::would_block) return done(ToStatus(error));
      self->RetryWhenReady(ready, transfer, bytes, std::move(done));
    });
  }

  error_code Receive(SliceBuffer& bytes) {
    const std::scoped_lock lock(mutex_);
    error_code error;
    // With nothing available, asking for one byte finds out why.
    auto slice = grpc_engine::MutableSlice::CreateUninitialized(
        std::max<std::size_t>(socket_.available(error), 1));
    const std::size_t size = socket_.read_some(asio::buffer(slice.data(), slice.size()), error);
    bytes.Clear();
    if (!error) bytes.Append(grpc_engine::Slice(slice.TakeSubSlice(0, size)));
    return error;
  }

  // Removes from `bytes` what it has sent.
  error_code Send(SliceBuffer& bytes) {
    constexpr std::size_t kMostParts = 64;  // As many as Asio passes to one system call.
    const std::scoped_lock lock(mutex_);
    error_code error;
    while (bytes.Length() > 0 && !error) {
      absl::InlinedVector<asio::const_buffer, kMostParts> parts;
      for (std::size_t i = 0; i < std::min(bytes.Count(), kMostParts); ++i) {
        parts.emplace_back(bytes[i].data(), bytes[i].size());
      }
      SliceBuffer sent;
      bytes.MoveFirstNBytesIntoSliceBuffer(socket_.write_some(parts, error), sent);
    }
    return error;
  }

  std::mutex mutex_;
  tcp::socket socket_;
};

class SocketEndpoint final : public Engine::Endpoint {
 public:
  explicit SocketEndpoint(tcp::socket socket)
      : peer_(ToAddress(socket.remote_endpoint())),
        local_(ToAddress(socket.local_endpoint())),
        socket_(std::make_shared<SharedSocket>(std::move(socket))) {}
  ~SocketEndpoint() override { socket_->Close(); }

  bool Read(OnDone done, SliceBuffer* bytes, ReadArgs /*hints*/) override {
    socket_->Read(*bytes, std::move(done));
    return false;
  }

  bool Write(OnDone done, SliceBuffer* bytes, WriteArgs /*hints*/) override {
    return socket_->Write(*bytes, std::move(done));
  }

  const Engine::ResolvedAddress& GetPeerAddress() const override { return peer_; }
  const Engine::ResolvedAddress& GetLocalAddress() const override { return local_; }
  std::shared_ptr<TelemetryInfo> GetTelemetryInfo() const override { return nullptr; }

 private:
  Engine::ResolvedAddress peer_;
  Engine::ResolvedAddress local_;
  std::shared_ptr<SharedSocket> socket_;
};

}  // namespace

std::unique_ptr<Engine::Endpoint> NewEndpoint(tcp::socket socket) {
  return std::make_unique<SocketEndpoint>(std::move(socket));
}

}  // namespace arena
