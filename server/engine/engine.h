#pragma once

#include <grpc/event_engine/event_engine.h>

#include <atomic>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace arena {

namespace grpc_engine = grpc_event_engine::experimental;

// Runs gRPC's work on a fixed number of loops, of one thread each. gRPC's own engine adds threads
// for as long as it is busy, and passes each request from thread to thread; here, work stays on the
// loop that caused it. Nothing that it runs may wait. Thread-safe.
class Engine final : public grpc_engine::EventEngine {
 public:
  using Task = absl::AnyInvocable<void()>;
  using Executor = boost::asio::thread_pool::executor_type;

  explicit Engine(std::size_t num_loops);
  ~Engine() override;

  // Each loop in turn.
  Executor NextLoop();

  void Run(Task task) override;
  void Run(Closure* closure) override;
  TaskHandle RunAfter(Duration delay, Task task) override;
  TaskHandle RunAfter(Duration delay, Closure* closure) override;
  bool Cancel(TaskHandle handle) override;
  bool IsWorkerThread() override;

  // These refuse: the server never dials out, and gRPC gets its connections from a Gate.
  absl::StatusOr<std::unique_ptr<Listener>> CreateListener(
      Listener::AcceptCallback on_accept, absl::AnyInvocable<void(absl::Status)> on_shutdown,
      const grpc_engine::EndpointConfig& config,
      std::unique_ptr<grpc_engine::MemoryAllocatorFactory> allocators) override;
  ConnectionHandle Connect(OnConnectCallback on_connect, const ResolvedAddress& address,
                           const grpc_engine::EndpointConfig& config,
                           grpc_engine::MemoryAllocator allocator, Duration timeout) override;
  bool CancelConnect(ConnectionHandle handle) override;
  absl::StatusOr<std::unique_ptr<DNSResolver>> GetDNSResolver(
      const DNSResolver::ResolverOptions& options) override;

 private:
  struct Timer {
    boost::asio::steady_timer clock;
    Task task;
  };

  // Null off the engine's threads.
  boost::asio::thread_pool* CurrentLoop();
  Executor NearestLoop();
  // Null if the timer has fired or was cancelled.
  Task TakeTimer(std::intptr_t number);

  std::deque<boost::asio::thread_pool> loops_;
  std::atomic<std::size_t> turn_ = 0;

  std::mutex mutex_;  // Guards the timers.
  std::intptr_t timers_started_ = 0;
  std::unordered_map<std::intptr_t, Timer> timers_;
};

}  // namespace arena
