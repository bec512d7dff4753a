#include "server/host/workers.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <utility>

#include "server/match/limits.h"

namespace arena {

// More than the matches of the largest size that fit in memory, so that those alone cannot
// keep a small one waiting.
struct Workers::Pool {
  boost::asio::thread_pool threads{limits::kHeldMoves / limits::kMovesPerMatch + 2};
};

Workers::Workers() : pool_(std::make_unique<Pool>()) {}

Workers::~Workers() { pool_->threads.join(); }

void Workers::Post(std::function<void()> job) { post(pool_->threads, std::move(job)); }

}  // namespace arena
