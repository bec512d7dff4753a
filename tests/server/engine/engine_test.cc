#include "server/engine/engine.h"

#include <gmock/gmock.h>

#include <chrono>
#include <future>
#include <latch>
#include <set>
#include <thread>
#include <vector>

namespace arena {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;

TEST(Engine, RunsAnyBacklogOnItsFixedThreads) {
  std::vector<std::thread::id> threads(10'000);
  std::latch all_posted(1);
  std::latch all_done(std::ssize(threads));
  Engine engine(3);
  for (std::thread::id& thread : threads) {
    engine.Run([&] {
      all_posted.wait();
      thread = std::this_thread::get_id();
      all_done.count_down();
    });
  }
  all_posted.count_down();
  all_done.wait();
  EXPECT_THAT(std::set(threads.begin(), threads.end()), testing::SizeIs(3));
  EXPECT_THAT(threads, testing::Not(testing::Contains(std::this_thread::get_id())));
}

TEST(Engine, RunsFollowUpWorkLaterOnTheSameThread) {
  bool first_returned = false;
  std::promise<bool> in_order_on_one_thread;
  Engine engine(4);
  engine.Run([&] {
    engine.Run([&, first_thread = std::this_thread::get_id()] {
      in_order_on_one_thread.set_value(std::this_thread::get_id() == first_thread &&
                                       first_returned && engine.IsWorkerThread());
    });
    first_returned = true;
  });
  EXPECT_TRUE(in_order_on_one_thread.get_future().get());
  EXPECT_FALSE(engine.IsWorkerThread());
}

TEST(Engine, FiresATimerNoSoonerThanAskedAndThenCannotCancelIt) {
  std::promise<std::chrono::steady_clock::time_point> fired_at;
  Engine engine(1);
  const auto asked_at = std::chrono::steady_clock::now();
  const auto timer = engine.RunAfter(milliseconds(20),
                                     [&] { fired_at.set_value(std::chrono::steady_clock::now()); });
  EXPECT_GE(fired_at.get_future().get() - asked_at, milliseconds(20));
  EXPECT_FALSE(engine.Cancel(timer));
}

TEST(Engine, DestroysACancelledTimersTaskAtOnce) {
  Engine engine(1);
  const auto held = std::make_shared<int>();
  const auto timer = engine.RunAfter(hours(1), [held] { ADD_FAILURE(); });
  EXPECT_EQ(held.use_count(), 2);
  EXPECT_TRUE(engine.Cancel(timer));
  EXPECT_EQ(held.use_count(), 1);
  EXPECT_FALSE(engine.Cancel(timer));
  EXPECT_FALSE(engine.Cancel(Engine::TaskHandle::kInvalid));
}

TEST(Engine, ATimerThatRacesItsCancellationEitherFiresOrIsCancelled) {
  std::vector<int> endings(5000);
  std::latch all_ended(std::ssize(endings));
  {
    Engine engine(2);
    for (int& ending : endings) {
      const auto end = [&] {
        ++ending;
        all_ended.count_down();
      };
      if (engine.Cancel(engine.RunAfter(milliseconds(0), end))) end();
    }
    all_ended.wait();
  }
  EXPECT_THAT(endings, testing::Each(1));
}

}  // namespace
}  // namespace arena
