#include "server/engine/endpoint.h"

#include <gmock/gmock.h>

#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <future>
#include <string>
#include <thread>

#include "common/random.h"

namespace arena {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

// Far more than the kernel buffers on a connection.
constexpr std::size_t kFlood = std::size_t{32} << 20;

std::string Noise(std::size_t size) {
  std::string text(size, '\0');
  FillKeyStream(PracticeKey(1, 0), 0, {reinterpret_cast<std::uint32_t*>(text.data()), size / 4});
  return text;
}

class EndpointTest : public testing::Test {
 protected:
  EndpointTest() {
    tcp::acceptor acceptor(engine.NextLoop(), {asio::ip::address_v4::loopback(), 0});
    peer.connect(acceptor.local_endpoint());
    endpoint = NewEndpoint(acceptor.accept());
  }

  std::future<absl::Status> Read() {
    std::promise<absl::Status> done;
    std::future status = done.get_future();
    EXPECT_FALSE(endpoint->Read(Keep(std::move(done)), &received, {}));
    return status;
  }

  // In many small slices, as HTTP/2 frames are. The future is empty if it was sent at once.
  std::future<absl::Status> Write(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); at += 5000) {
      unsent.Append(grpc_engine::Slice::FromCopiedString(text.substr(at, 5000)));
    }
    std::promise<absl::Status> done;
    std::future status = done.get_future();
    if (endpoint->Write(Keep(std::move(done)), &unsent, {})) return {};
    return status;
  }

  std::string PeerReads(std::size_t size) {
    std::string text(size, '\0');
    asio::read(peer, asio::buffer(text));
    return text;
  }

  static absl::AnyInvocable<void(absl::Status)> Keep(std::promise<absl::Status> done) {
    return [done = std::move(done)](absl::Status status) mutable {
      done.set_value(std::move(status));
    };
  }

  grpc_engine::SliceBuffer received;
  grpc_engine::SliceBuffer unsent;
  Engine engine{1};
  tcp::socket peer{engine.NextLoop()};
  std::unique_ptr<Engine::Endpoint> endpoint;
};

TEST_F(EndpointTest, SendsASmallWriteAtOnce) {
  EXPECT_FALSE(Write("hello").valid());
  EXPECT_EQ(PeerReads(5), "hello");
}

TEST_F(EndpointTest, FinishesALargeWriteAsThePeerReads) {
  const std::string text = Noise(kFlood);
  std::future written = Write(text);
  ASSERT_TRUE(written.valid());
  EXPECT_TRUE(PeerReads(text.size()) == text);
  EXPECT_TRUE(written.get().ok());
}

TEST_F(EndpointTest, ReadsAllThatThePeerSentBeforeItReportsTheEnd) {
  const std::string text = Noise(kFlood);
  const std::jthread sender([&] {
    asio::write(peer, asio::buffer(text));
    peer.close();
  });
  std::string all;
  while (Read().get().ok()) {
    for (std::size_t i = 0; i < received.Count(); ++i) all += received[i].as_string_view();
  }
  EXPECT_TRUE(all == text);
  EXPECT_EQ(received.Length(), 0);
}

TEST_F(EndpointTest, FailsWhatIsPendingWhenItIsDestroyed) {
  std::future read = Read();
  std::future written = Write(Noise(kFlood));
  endpoint = nullptr;
  EXPECT_FALSE(read.get().ok());
  EXPECT_FALSE(written.get().ok());
}

TEST_F(EndpointTest, FailsAWriteToAPeerThatHasLeft) {
  peer.set_option(tcp::socket::linger(true, 0));
  peer.close();
  EXPECT_FALSE(Read().get().ok());
  EXPECT_FALSE(Write("anyone?").get().ok());
}

}  // namespace
}  // namespace arena
