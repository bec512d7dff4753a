#pragma once

#include <string_view>

#include "server/store/database.h"

namespace arena {

// Throws, without writing, unless the database is empty or one that this release can use.
void CheckFormat(SQLite::Database& sql, std::string_view name);

void CreateSchemaIfEmpty(SQLite::Database& sql);

}  // namespace arena
