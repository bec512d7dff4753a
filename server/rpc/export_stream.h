#pragma once

#include <grpcpp/support/server_callback.h>

#include <string>
#include <utility>

#include "server/host/export_session.h"
#include "server/rpc/stream.h"

namespace arena {

// Replays the next piece only when the last has been sent.
class ExportStream final
    : public Stream<grpc::ServerWriteReactor<v1::ExportMatchResponse>, ExportSession> {
 public:
  ExportStream(Host& host, grpc::CallbackServerContext& context, std::string match_id)
      : Stream(host, context), match_id_(std::move(match_id)) {}

  void OnWriteDone(bool ok) override {
    if (Wake(ok)) AttemptOnWorker([this] { WriteNext(); });
  }

 private:
  void Begin() override {
    AttemptOnWorker([this] {
      session().Open(match_id_);
      WriteNext();
    });
  }

  void WriteNext() {
    if (!session().Next(piece_)) return End(grpc::Status::OK);
    Await(State::kWriting, [this] { StartWrite(&piece_); });
  }

  const std::string match_id_;
  v1::ExportMatchResponse piece_;
};

}  // namespace arena
