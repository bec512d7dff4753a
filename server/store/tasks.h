#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/env/task.h"
#include "server/store/database.h"

namespace arena {

// A definition of a task that this database has served.
struct StoredTask {
  std::string fingerprint;
  std::string name;
  TaskSource source;
  std::uint32_t final_runs;
};

void RecordServedTasks(Database& database, std::span<const std::shared_ptr<const Task>> tasks);

// By name, and under each name the most recently served first.
std::vector<StoredTask> ListStoredTasks(Database& database);

}  // namespace arena
