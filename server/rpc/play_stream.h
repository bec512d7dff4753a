#pragma once

#include <grpcpp/impl/proto_utils.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <cstddef>
#include <utility>

#include "server/host/play_session.h"
#include "server/rpc/stream.h"

namespace arena {

// Reads a request, writes its reply, and only then reads again, so a client that floods the stream
// is held back by flow control. Between requests it holds no message.
//
// It takes raw bytes because gRPC reports a request that it cannot parse as the end of the stream,
// which would leave the client with no reply and an OK status.
class PlayStream final
    : public Stream<grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>, PlaySession> {
 public:
  using Stream::Stream;

  void OnReadDone(bool ok) override {
    if (!Wake(ok)) return;
    received_at_ = std::chrono::steady_clock::now();
    session().NoteRequest();
    // Other connections share this thread, so it takes on only what is known to be quick.
    if (!steps_are_quick_ || bytes_.Length() > kQuickRequestBytes) {
      return AttemptOnWorker([this] { ReplyHoweverLong(Parse()); });
    }
    Attempt([this] {
      // Reused, so that a step's contexts go to memory that is ready and in the cache.
      thread_local v1::PlayResponse step;
      v1::PlayRequest request = Parse();
      if (TryReply(request, step)) return;
      AttemptOnWorker([this, request = std::move(request)] { ReplyHoweverLong(request); });
    });
  }

  void OnWriteDone(bool ok) override {
    bytes_.Clear();
    if (Wake(ok)) Listen();
  }

 private:
  static constexpr std::chrono::milliseconds kQuickStep{1};
  static constexpr std::size_t kQuickRequestBytes = 32 << 10;

  static Metrics::Request KindOf(const v1::PlayRequest& request) {
    if (request.has_act()) return Metrics::Request::kAct;
    if (request.has_start()) return Metrics::Request::kStart;
    return request.has_resume() ? Metrics::Request::kResume : Metrics::Request::kReport;
  }

  void Begin() override { Listen(); }

  void Listen() {
    Await(State::kReading, [this] { StartRead(&bytes_); });
  }

  v1::PlayRequest Parse() {
    v1::PlayRequest request;
    if (!grpc::SerializationTraits<v1::PlayRequest>::Deserialize(&bytes_, &request).ok()) {
      throw InvalidArgument("the request is not a PlayRequest, or its text is not UTF-8");
    }
    return request;
  }

  void ReplyHoweverLong(const v1::PlayRequest& request) {
    v1::PlayResponse response;
    if (TryReply(request, response)) return;
    session().Answer(request, response);
    Reply(request, response);
  }

  // Returns false if the answer must wait for the disk.
  bool TryReply(const v1::PlayRequest& request, v1::PlayResponse& response) {
    const auto began = std::chrono::steady_clock::now();
    if (!session().TryAnswer(request, response)) return false;
    steps_are_quick_ = std::chrono::steady_clock::now() - began < kQuickStep;
    Reply(request, response);
    return true;
  }

  void Reply(const v1::PlayRequest& request, const v1::PlayResponse& response) {
    bool owned = false;
    const grpc::Status status =
        grpc::SerializationTraits<v1::PlayResponse>::Serialize(response, &bytes_, &owned);
    if (!status.ok()) return End(status);
    host().metrics().RequestAnswered(KindOf(request),
                                     std::chrono::steady_clock::now() - received_at_);
    Await(State::kWriting, [this] { StartWrite(&bytes_); });
  }

  grpc::ByteBuffer bytes_;  // Of the request being read, or the reply being written.
  std::chrono::steady_clock::time_point received_at_;
  bool steps_are_quick_ = false;  // Judged by the last one.
};

}  // namespace arena
