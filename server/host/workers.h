#pragma once

#include <functional>
#include <memory>

namespace arena {

// A fixed set of threads for work that waits on the disk or takes long. Thread-safe.
class Workers {
 public:
  Workers();
  // Finishes the jobs that were posted.
  ~Workers();

  // The job must not throw.
  void Post(std::function<void()> job);

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace arena
