#include "server/store/tasks.h"

#include "server/store/sql.h"

namespace arena {

void RecordServedTasks(Database& database, std::span<const std::shared_ptr<const Task>> tasks) {
  database.Write(Database::Durability::kSurvivesCrash, [&](SQLite::Database& sql) {
    for (const auto& task : tasks) {
      Execute(sql,
              "INSERT INTO tasks (fingerprint, name, path, source, final_runs, served_at)"
              " VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
              " ON CONFLICT DO UPDATE SET path = ?3, source = ?4, served_at = ?6",
              task->spec().fingerprint(), task->spec().name(), task->source().path.string(),
              Blob{task->source().text}, task->spec().final_runs(), Now());
    }
  });
}

std::vector<StoredTask> ListStoredTasks(Database& database) {
  std::vector<StoredTask> tasks;
  database.Read([&](SQLite::Database& sql) {
    auto row = Query(sql,
                     "SELECT fingerprint, name, path, source, final_runs FROM tasks"
                     " ORDER BY name, served_at DESC");
    while (row.executeStep()) {
      tasks.push_back({.fingerprint = row.getColumn(0),
                       .name = row.getColumn(1),
                       .source = {row.getColumn(2).getString(), row.getColumn(3)},
                       .final_runs = row.getColumn(4)});
    }
  });
  return tasks;
}

}  // namespace arena
