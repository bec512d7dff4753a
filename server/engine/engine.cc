#include "server/engine/engine.h"

#include <absl/random/random.h>

#include <boost/asio/post.hpp>
#include <utility>

namespace arena {
namespace {

absl::Status OnlyAccepts() {
  return absl::UnimplementedError("this engine serves only connections that a Gate has accepted");
}

}  // namespace

Engine::Engine(std::size_t num_loops) {
  // A loop's first timer and gRPC's first random number open descriptors. Left until a crowd has
  // taken them all, either would end the process.
  while (loops_.size() < num_loops) boost::asio::steady_timer(loops_.emplace_back(1)).cancel();
  absl::BitGen()();
}

Engine::~Engine() {
  for (auto& loop : loops_) loop.stop();
  for (auto& loop : loops_) loop.join();
}

Engine::Executor Engine::NextLoop() { return loops_[turn_++ % loops_.size()].get_executor(); }

void Engine::Run(Task task) { boost::asio::post(NearestLoop(), std::move(task)); }

void Engine::Run(Closure* closure) {
  Run([closure] { closure->Run(); });
}

Engine::TaskHandle Engine::RunAfter(Duration delay, Task task) {
  Timer timer{boost::asio::steady_timer(NearestLoop(), delay), std::move(task)};
  const std::scoped_lock lock(mutex_);
  const std::intptr_t number = ++timers_started_;
  timer.clock.async_wait([this, number](boost::system::error_code /*cancelled*/) {
    if (Task due = TakeTimer(number)) due();
  });
  timers_.emplace(number, std::move(timer));
  return {{number, 0}};
}

Engine::TaskHandle Engine::RunAfter(Duration delay, Closure* closure) {
  return RunAfter(delay, [closure] { closure->Run(); });
}

bool Engine::Cancel(TaskHandle handle) { return TakeTimer(handle.keys[0]) != nullptr; }

bool Engine::IsWorkerThread() { return CurrentLoop() != nullptr; }

absl::StatusOr<std::unique_ptr<Engine::Listener>> Engine::CreateListener(
    Listener::AcceptCallback /*on_accept*/, absl::AnyInvocable<void(absl::Status)> /*on_shutdown*/,
    const grpc_engine::EndpointConfig& /*config*/,
    std::unique_ptr<grpc_engine::MemoryAllocatorFactory> /*allocators*/) {
  return OnlyAccepts();
}

Engine::ConnectionHandle Engine::Connect(OnConnectCallback on_connect,
                                         const ResolvedAddress& /*address*/,
                                         const grpc_engine::EndpointConfig& /*config*/,
                                         grpc_engine::MemoryAllocator /*allocator*/,
                                         Duration /*timeout*/) {
  Run([on_connect = std::move(on_connect)]() mutable { on_connect(OnlyAccepts()); });
  return ConnectionHandle::kInvalid;
}

bool Engine::CancelConnect(ConnectionHandle /*handle*/) { return false; }

absl::StatusOr<std::unique_ptr<Engine::DNSResolver>> Engine::GetDNSResolver(
    const DNSResolver::ResolverOptions& /*options*/) {
  return OnlyAccepts();
}

boost::asio::thread_pool* Engine::CurrentLoop() {
  for (auto& loop : loops_) {
    if (loop.get_executor().running_in_this_thread()) return &loop;
  }
  return nullptr;
}

Engine::Executor Engine::NearestLoop() {
  boost::asio::thread_pool* loop = CurrentLoop();
  return loop != nullptr ? loop->get_executor() : NextLoop();
}

Engine::Task Engine::TakeTimer(std::intptr_t number) {
  const std::scoped_lock lock(mutex_);
  const auto timer = timers_.extract(number);
  return timer ? std::move(timer.mapped().task) : nullptr;
}

}  // namespace arena
