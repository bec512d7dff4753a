#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/store/database.h"

// Shorthand for statements with bound values. Only the store includes this.
namespace arena {

struct Blob {
  std::string_view bytes;
};

inline void Bind(SQLite::Statement& statement, int index, std::integral auto value) {
  statement.bind(index, static_cast<std::int64_t>(value));
}

inline void Bind(SQLite::Statement& statement, int index, Timestamp time) {
  Bind(statement, index, time.time_since_epoch().count());
}

inline void Bind(SQLite::Statement& statement, int index, std::string_view text) {
  statement.bind(index, std::string(text));
}

inline void Bind(SQLite::Statement& statement, int index, Blob blob) {
  statement.bind(index, blob.bytes.data(), static_cast<int>(blob.bytes.size()));
}

// Step through its rows with executeStep.
template <typename... Values>
SQLite::Statement Query(SQLite::Database& sql, const char* text, const Values&... values) {
  SQLite::Statement statement(sql, text);
  [[maybe_unused]] int index = 0;
  (Bind(statement, ++index, values), ...);
  return statement;
}

// Returns the number of rows changed.
template <typename... Values>
int Execute(SQLite::Database& sql, const char* text, const Values&... values) {
  return Query(sql, text, values...).exec();
}

// The first column of the first row, or 0 if there is none.
template <typename... Values>
std::int64_t Integer(SQLite::Database& sql, const char* text, const Values&... values) {
  SQLite::Statement row = Query(sql, text, values...);
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

inline Timestamp TimeIn(const SQLite::Column& column) {
  return Timestamp(std::chrono::milliseconds(column.getInt64()));
}

}  // namespace arena
