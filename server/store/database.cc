#include "server/store/database.h"

#include <SQLiteCpp/Transaction.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "server/store/schema.h"
#include "server/store/sql.h"

namespace arena {

// Holds the file open, for its permissions and the server's lock.
class Database::File {
 public:
  // Only its owner may read it: it holds the keys of ranked runs.
  explicit File(const std::filesystem::path& path)
      : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    if (descriptor_ < 0) {
      throw StorageError(ErrorCode::kInternal, "cannot open the database {} for writing: {}",
                         path.string(), std::generic_category().message(errno));
    }
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  // SQLite's own locks lie far from the first byte.
  bool LockFirstByte() const {
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
    return fcntl(descriptor_, F_OFD_SETLK, &lock) == 0;
  }

 private:
  int descriptor_;
};

Database::Database(const std::filesystem::path& path, Role role)
    : name_(path.empty() ? "(temporary)" : path.string()) {
  if (!path.empty()) {
    file_ = std::make_unique<File>(path);
    if (role == Role::kServer && !file_->LockFirstByte()) {
      throw StorageError(ErrorCode::kInternal, "another server is using the database {}", name_);
    }
  }
  constexpr int kBusyMilliseconds = 3000;
  // An absolute path is never one of SQLite's special names.
  connection_ = std::make_unique<SQLite::Database>(
      path.empty() ? "" : std::filesystem::absolute(path).string(), SQLite::OPEN_READWRITE,
      kBusyMilliseconds);
  Use([&](SQLite::Database& sql) {
    CheckFormat(sql, name_);
    sql.exec("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16000000");
    sql.exec("PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF");
  });
  Write(Durability::kSurvivesCrash, CreateSchemaIfEmpty);
}

Database::~Database() = default;

void Database::Read(const Work& work) {
  Use([&](SQLite::Database& sql) {
    SQLite::Transaction transaction(sql);
    work(sql);
    transaction.commit();
  });
}

void Database::Write(Durability durability, const Work& work) {
  Use([&](SQLite::Database& sql) {
    sql.exec(durability == Durability::kSurvivesPowerLoss ? "PRAGMA synchronous = FULL"
                                                          : "PRAGMA synchronous = NORMAL");
    SQLite::Transaction transaction(sql, SQLite::TransactionBehavior::IMMEDIATE);
    work(sql);
    transaction.commit();
  });
}

void Database::CheckWritable() {
  Write(Durability::kSurvivesCrash, [&](SQLite::Database& sql) {
    // A disk too full for a result may still take a few bytes.
    Execute(sql, "UPDATE housekeeping SET probe = randomblob(?)",
            failed_since_check_ ? 1 << 20 : 16);
    failed_since_check_ = false;
  });
}

void Database::Use(const Work& work) {
  const std::scoped_lock lock(mutex_);
  try {
    work(*connection_);
  } catch (const SQLite::Exception& error) {
    failed_since_check_ = true;
    const bool full = error.getErrorCode() == SQLITE_FULL;
    throw StorageError(full ? ErrorCode::kResourceExhausted : ErrorCode::kInternal,
                       "cannot use the database {}: {}", name_, error.what());
  }
}

}  // namespace arena
