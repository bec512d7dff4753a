#include "server/engine/gate.h"

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <thread>
#include <utility>
#include <vector>

#include "common/log.h"
#include "server/engine/endpoint.h"
#include "server/engine/engine.h"
#include "server/net/accept.h"

namespace arena {

using boost::asio::ip::tcp;
using grpc_core::experimental::PassiveListener;

// Has a thread of its own, so that Close can stop it and busy loops do not delay newcomers.
class Gate::Parts {
 public:
  Parts(std::string_view address, std::shared_ptr<Engine> engine)
      : engine_(std::move(engine)), acceptors_(Listen(thread_.get_executor(), address, "gRPC")) {}
  ~Parts() {
    thread_.stop();
    thread_.join();
  }

  int port() const { return acceptors_.front().local_endpoint().port(); }

  void Open(std::unique_ptr<PassiveListener> listener) {
    listener_ = std::move(listener);
    for (tcp::acceptor& acceptor : acceptors_) {
      boost::asio::co_spawn(thread_, Admit(acceptor), boost::asio::detached);
    }
  }

 private:
  boost::asio::awaitable<void> Admit(tcp::acceptor& acceptor) {
    for (;;) {
      try {
        tcp::socket socket = co_await Accept(acceptor, engine_->NextLoop());
        const absl::Status status =
            listener_->AcceptConnectedEndpoint(NewEndpoint(std::move(socket)));
        if (!status.ok()) log::Debug("gRPC refused a connection: {}", status.message());
      } catch (const std::exception& failure) {
        log::Debug("a new connection failed: {}", failure.what());
      }
    }
  }

  std::shared_ptr<Engine> engine_;
  std::unique_ptr<PassiveListener> listener_;
  boost::asio::thread_pool thread_{1};
  std::vector<tcp::acceptor> acceptors_;
};

Gate::Gate(std::string_view address) {
  auto engine = std::make_shared<Engine>(std::clamp(std::thread::hardware_concurrency(), 2U, 16U));
  parts_ = std::make_unique<Parts>(address, engine);
  grpc_engine::SetDefaultEventEngine(std::move(engine));
}

Gate::~Gate() {
  Close();
  grpc_engine::ShutdownDefaultEventEngine();
}

int Gate::port() const { return parts_->port(); }

void Gate::Open(std::unique_ptr<PassiveListener> listener) { parts_->Open(std::move(listener)); }

void Gate::Close() { parts_ = nullptr; }

}  // namespace arena
