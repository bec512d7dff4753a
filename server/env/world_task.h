#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/env/task.h"
#include "server/env/world.h"

namespace arena {

// The keys at the top of a task file, which every kind of task has. A limit of 0 is no limit.
struct TaskRules {
  std::string name;
  std::uint32_t rounds;
  double noise_std;
  bool shuffle_actions;
  bool practice;
  std::uint32_t max_batch;
  std::uint32_t daily_runs;
  std::uint32_t final_runs;
};

std::shared_ptr<const Task> NewTask(TaskSource source, TaskRules rules, World world);

}  // namespace arena
