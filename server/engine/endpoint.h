#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <memory>

#include "server/engine/engine.h"

namespace arena {

// A connected socket, as gRPC reads and writes it. Callbacks run on the socket's executor, and no
// buffer is held while the peer is silent. Throws a system_error if the peer has already left.
std::unique_ptr<Engine::Endpoint> NewEndpoint(boost::asio::ip::tcp::socket socket);

}  // namespace arena
