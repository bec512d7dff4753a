#pragma once

#include <absl/strings/match.h>
#include <grpcpp/server_context.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "server/host/host.h"
#include "server/rpc/status.h"

namespace arena {

inline std::string_view BearerToken(const grpc::CallbackServerContext& context) {
  constexpr std::string_view kScheme = "Bearer ";
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return {};
  const std::string_view value(header->second.data(), header->second.size());
  return absl::StartsWithIgnoreCase(value, kScheme) ? value.substr(kScheme.size()) : "";
}

// What every streaming call shares: it does one thing at a time, hands blocking work to the
// workers, can be evicted at any moment, and finishes exactly once, after its session has closed.
// It keeps itself alive until gRPC is done with it.
template <typename Reactor, typename Session>
class Stream : public Reactor, public std::enable_shared_from_this<Stream<Reactor, Session>> {
 public:
  Stream(Host& host, grpc::CallbackServerContext& context) : host_(host), context_(context) {}

  Reactor* Open() {
    self_ = this->shared_from_this();
    const auto evict = [weak = this->weak_from_this()](const Error& reason) {
      if (const auto stream = weak.lock()) stream->Evict(reason);
    };
    Attempt([&] {
      session_ =
          std::make_unique<Session>(host_, host_.visitors().Admit(BearerToken(context_), evict));
      Begin();
    });
    return this;
  }

  void OnDone() final { const auto last_reference = std::move(self_); }

 protected:
  enum class State : std::uint8_t { kWorking, kReading, kWriting, kEnding };

  virtual void Begin() = 0;

  Host& host() { return host_; }
  Session& session() { return *session_; }

  // Starts a read or a write, unless the stream was evicted while it worked.
  void Await(State state, const auto& start_operation) {
    const std::scoped_lock lock(mutex_);
    if (eviction_) return EndLocked(*eviction_);
    state_ = state;
    start_operation();
  }

  // Call it when a read or a write completes. Returns whether to carry on.
  bool Wake(bool ok) {
    const std::scoped_lock lock(mutex_);
    if (state_ == State::kEnding) return false;
    state_ = State::kWorking;
    if (!ok) EndLocked(grpc::Status::OK);
    return ok;
  }

  // An exception from the work ends the stream.
  void Attempt(const auto& work) {
    try {
      work();
    } catch (const std::exception& failure) {
      End(Refuse(failure, host_.metrics()));
    }
  }

  void AttemptOnWorker(auto work) {
    host_.workers().Post([this, self = self_, work = std::move(work)] { Attempt(work); });
  }

  void End(const grpc::Status& status) {
    const std::scoped_lock lock(mutex_);
    EndLocked(status);
  }

 private:
  void Evict(const Error& reason) {
    const std::scoped_lock lock(mutex_);
    if (state_ == State::kEnding) return;
    // A write to a client that does not read never completes. Cancelling loses the reason, so a
    // write has until the next sweep.
    if (state_ == State::kWriting && eviction_) context_.TryCancel();
    if (!eviction_) eviction_ = Refuse(reason, host_.metrics());
    if (state_ == State::kReading) EndLocked(*eviction_);
  }

  void EndLocked(const grpc::Status& status) {
    state_ = State::kEnding;
    host_.workers().Post([this, self = self_, status] {
      if (session_) session_->Close();
      session_ = nullptr;
      // gRPC allows no read or write to start after this, and kEnding sees to that.
      this->Finish(status);
    });
  }

  Host& host_;
  grpc::CallbackServerContext& context_;
  std::shared_ptr<Stream> self_;
  std::unique_ptr<Session> session_;

  std::mutex mutex_;
  State state_ = State::kWorking;
  std::optional<grpc::Status> eviction_;
};

}  // namespace arena
