#pragma once

#include <grpcpp/support/server_callback.h>

#include <chrono>

#include "server/host/play_session.h"
#include "server/rpc/stream.h"

namespace arena {

// Reads a request, writes its reply, and only then reads again, so a client that floods the stream
// is held back by flow control.
class PlayStream final
    : public Stream<grpc::ServerBidiReactor<v1::PlayRequest, v1::PlayResponse>, PlaySession> {
 public:
  using Stream::Stream;

  void OnReadDone(bool ok) override {
    if (!Wake(ok)) return;
    received_at_ = std::chrono::steady_clock::now();
    Attempt([this] {
      if (session().TryAnswer(request_, response_)) return Reply();
      AttemptOnWorker([this] {
        session().Answer(request_, response_);
        Reply();
      });
    });
  }

  void OnWriteDone(bool ok) override {
    if (Wake(ok)) Listen();
  }

 private:
  void Begin() override { Listen(); }

  void Listen() {
    Await(State::kReading, [this] { StartRead(&request_); });
  }

  void Reply() {
    host().metrics().RequestAnswered(RequestKind(),
                                     std::chrono::steady_clock::now() - received_at_);
    Await(State::kWriting, [this] { StartWrite(&response_); });
  }

  Metrics::Request RequestKind() const {
    if (request_.has_act()) return Metrics::Request::kAct;
    if (request_.has_start()) return Metrics::Request::kStart;
    return request_.has_resume() ? Metrics::Request::kResume : Metrics::Request::kReport;
  }

  v1::PlayRequest request_;
  v1::PlayResponse response_;  // Reused, so that a step allocates nothing.
  std::chrono::steady_clock::time_point received_at_;
};

}  // namespace arena
