#pragma once

#include <grpc/passive_listener.h>

#include <memory>
#include <string_view>

namespace arena {

// The way into a gRPC server that runs on an Engine. Make it before the server, since it installs
// the engine for the whole process, and destroy it after.
class Gate {
 public:
  // Throws an Error that names the address if it cannot listen there.
  explicit Gate(std::string_view address);
  ~Gate();

  int port() const;

  // Until Close, hands each new connection to the started server that `listener` belongs to.
  void Open(std::unique_ptr<grpc_core::experimental::PassiveListener> listener);
  void Close();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace arena
