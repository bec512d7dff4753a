#include "server/env/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <duckdb.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <ranges>
#include <system_error>
#include <vector>

#include "server/env/limits.h"

namespace arena {
namespace {

// Owns one of DuckDB's C handles.
template <typename Handle, void (*Destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(&handle_); }

  Handle& operator*() { return handle_; }

  // Frees the handle, and gives the place for a new one.
  Handle* Reset() {
    Destroy(&handle_);
    return &handle_;
  }

 private:
  Handle handle_{};
};

using OwnedResult = Owned<duckdb_result, duckdb_destroy_result>;
using OwnedStatement = Owned<duckdb_prepared_statement, duckdb_destroy_prepare>;

// DuckDB follows the cause with advice on options that a task file does not have.
std::string ExplainCsvError(std::string_view error) {
  if (error.find("Invalid unicode") != std::string_view::npos) {
    return "it is not UTF-8 text; in a spreadsheet, save it as \"CSV UTF-8\"";
  }
  const std::vector<std::string_view> lines =
      absl::StrSplit(error.substr(0, error.find("Possible")), '\n', absl::SkipWhitespace());
  return fmt::format("it cannot be read as CSV: {:.300?}", fmt::to_string(fmt::join(lines, "; ")));
}

// An upper bound, from the top of the file.
std::size_t MostCellsInALine(const std::filesystem::path& path, char separator) {
  std::string top(std::size_t{2} << 20, '\0');
  top.resize(std::ifstream(path).read(top.data(), std::ssize(top)).gcount());
  std::size_t most = 0;
  for (const std::string_view line : absl::StrSplit(top, absl::ByAnyChar("\r\n"))) {
    most = std::max<std::size_t>(most, std::ranges::count(line, separator));
  }
  return most + 1;
}

struct ChunkColumn {
  const duckdb_string_t* cells;
  const std::uint64_t* filled;  // A bit for each row, or null if all are filled.

  std::string_view Cell(std::size_t row) const {
    if (filled != nullptr && (filled[row / 64] >> row % 64 & 1) == 0) return {};
    const auto& cell = cells[row].value;
    const std::size_t size = cell.inlined.length;
    const char* text =
        size <= sizeof(cell.inlined.inlined) ? cell.inlined.inlined : cell.pointer.ptr;
    return absl::StripAsciiWhitespace({text, size});
  }
};

}  // namespace

struct CsvFile::State {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{nullptr, std::fclose};
  Owned<duckdb_database, duckdb_close> database;
  Owned<duckdb_connection, duckdb_disconnect> connection;
  OwnedStatement scan;
  OwnedResult rows;
  Owned<duckdb_data_chunk, duckdb_destroy_data_chunk> chunk;
  std::vector<ChunkColumn> columns;
  std::size_t chunk_size = 0;
  std::size_t next_in_chunk = 0;
  std::size_t record = 0;
  std::vector<std::string_view> row;

  bool FetchChunk() {
    // A result that has ended must not be fetched from again.
    if (columns.empty()) return false;
    *chunk.Reset() = duckdb_stream_fetch_chunk(*rows);
    chunk_size = duckdb_data_chunk_get_size(*chunk);
    next_in_chunk = 0;
    if (chunk_size == 0) columns.clear();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      duckdb_vector vector = duckdb_data_chunk_get_vector(*chunk, i);
      columns[i] = {static_cast<const duckdb_string_t*>(duckdb_vector_get_data(vector)),
                    duckdb_vector_get_validity(vector)};
    }
    return chunk_size > 0;
  }
};

CsvFile::CsvFile(const std::filesystem::path& path)
    : path_(path), state_(std::make_unique<State>()) {
  state_->file.reset(std::fopen(path.c_str(), "re"));
  if (!state_->file) throw Problem(std::generic_category().message(errno));
  Owned<duckdb_config, duckdb_destroy_config> config;
  duckdb_create_config(config.Reset());
  for (const auto& [name, value] : {std::pair{"threads", "1"},
                                    {"temp_directory", ""},
                                    {"autoinstall_known_extensions", "false"},
                                    {"autoload_known_extensions", "false"}}) {
    if (duckdb_set_config(*config, name, value) != DuckDBSuccess) {
      throw Error(ErrorCode::kInternal, "DuckDB refused the setting {}", name);
    }
  }
  if (duckdb_open_ext(nullptr, state_->database.Reset(), *config, nullptr) != DuckDBSuccess ||
      duckdb_connect(*state_->database, state_->connection.Reset()) != DuckDBSuccess) {
    throw Error(ErrorCode::kInternal, "DuckDB could not start");
  }
}

CsvFile::~CsvFile() = default;

void CsvFile::Rewind(char separator) {
  State& state = *state_;
  state.chunk.Reset();
  state.rows.Reset();
  // One column to spare lets a stray separator further down be reported like any other bad cell.
  const std::size_t width = MostCellsInALine(path_, separator) + 1;
  if (width > kMaxTableColumns + 1) {
    throw Problem(fmt::format("it is past the limit of {} columns", kMaxTableColumns));
  }
  // DuckDB sees only a descriptor, so it cannot take the file's name for a pattern, a URL or SQL.
  // Its own detection is off: it fails on title rows, and mistakes decimal commas for separators.
  const std::string query = fmt::format(
      R"(FROM read_csv('/proc/self/fd/{}', auto_detect = false, header = false, delim = '{}',
           quote = '"', escape = '"', null_padding = true, parallel = false,
           buffer_size = 4194304, columns = {{c{}: 'TEXT'}}))",
      fileno(state.file.get()), separator,
      fmt::join(std::views::iota(std::size_t{0}, width), ": 'TEXT', c"));
  if (duckdb_prepare(*state.connection, query.c_str(), state.scan.Reset()) != DuckDBSuccess) {
    throw Problem(ExplainCsvError(duckdb_prepare_error(*state.scan)));
  }
  if (duckdb_execute_prepared_streaming(*state.scan, &*state.rows) != DuckDBSuccess) {
    throw Problem(ExplainCsvError(duckdb_result_error(&*state.rows)));
  }
  state.columns.resize(duckdb_column_count(&*state.rows));
  state.row.resize(state.columns.size());
  state.chunk_size = state.next_in_chunk = state.record = 0;
}

std::span<const std::string_view> CsvFile::NextRow() {
  State& state = *state_;
  while (state.next_in_chunk < state.chunk_size || state.FetchChunk()) {
    for (std::size_t i = 0; i < state.row.size(); ++i) {
      state.row[i] = state.columns[i].Cell(state.next_in_chunk);
    }
    ++state.next_in_chunk;
    ++state.record;
    if (!std::ranges::all_of(state.row, &std::string_view::empty)) return state.row;
  }
  if (const char* error = duckdb_result_error(&*state.rows)) throw Problem(ExplainCsvError(error));
  return {};
}

std::size_t CsvFile::record() const { return state_->record; }

std::string CsvFile::Normalize(std::string_view text, bool fold) const {
  OwnedStatement statement;
  OwnedResult result;
  const char* query =
      fold ? "SELECT rtrim(lower(nfc_normalize($1::TEXT)), '.')" : "SELECT nfc_normalize($1::TEXT)";
  if (duckdb_prepare(*state_->connection, query, statement.Reset()) != DuckDBSuccess ||
      duckdb_bind_varchar_length(*statement, 1, text.data(), text.size()) != DuckDBSuccess ||
      duckdb_execute_prepared(*statement, result.Reset()) != DuckDBSuccess) {
    throw Problem(fmt::format("cannot read the text {:.60?}", text));
  }
  return duckdb_value_varchar_internal(&*result, 0, 0);
}

Error CsvFile::Problem(std::string_view message) const {
  return InvalidArgument("{}: {}", path_.string(), message);
}

Error CsvFile::Problem(std::size_t record, std::string_view column,
                       std::string_view message) const {
  // DuckDB skips blank lines without counting them.
  std::size_t row = record;
  std::ifstream file(path_);
  std::string line;
  for (std::size_t seen = 0; seen < row && std::getline(file, line); ++seen) {
    if (line.empty() || line == "\r") ++row;
  }
  return InvalidArgument("{}, row {}, column {}: {}", path_.string(), row, column, message);
}

}  // namespace arena
