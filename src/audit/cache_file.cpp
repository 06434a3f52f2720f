#include "audit/cache_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>
#include <vector>

#include "base/fail.hpp"
#include "base/file_descriptor.hpp"

namespace finetooth {
namespace {

/// "fnth", in the header's place for an application's mark.
constexpr std::uint32_t application_id = 0x666E7468;

// `properties` is for what concerns the file as a whole, such as the share that it holds.
constexpr const char* tables = R"(
  CREATE TABLE IF NOT EXISTS properties (name TEXT PRIMARY KEY, value);
  CREATE TABLE IF NOT EXISTS results (
    file TEXT NOT NULL,
    options TEXT NOT NULL,
    identity TEXT NOT NULL,
    profile_version INTEGER NOT NULL,
    result BLOB NOT NULL,
    UNIQUE (file, options)))";

class SqliteError : public Error {
 public:
  explicit SqliteError(sqlite3* database)
      : Error(ErrorKind::system, sqlite3_errmsg(database)), code_(sqlite3_errcode(database)) {}

  /// Our statements are right, so they can only be refused for a damaged schema.
  bool is_damage() const {
    return code_ == SQLITE_CORRUPT || code_ == SQLITE_NOTADB || code_ == SQLITE_ERROR ||
           code_ == SQLITE_CONSTRAINT;
  }

 private:
  int code_;
};

void execute(sqlite3* database, const std::string& statements) {
  if (sqlite3_exec(database, statements.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw SqliteError(database);
  }
}

class Transaction {
 public:
  Transaction(sqlite3* database, const char* begin) : database_(database) {
    execute(database, begin);
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (sqlite3_get_autocommit(database_) != 0) return;
    sqlite3_exec(database_, "ROLLBACK", nullptr, nullptr, nullptr);
  }

  void commit() { execute(database_, "COMMIT"); }

 private:
  sqlite3* database_;
};

class Statement {
 public:
  Statement(sqlite3* database, const char* text)
      : database_(database), statement_(nullptr, sqlite3_finalize) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(database, text, -1, &statement, nullptr) != SQLITE_OK) {
      throw SqliteError(database);
    }
    statement_.reset(statement);
  }

  /// Its parameters are those of the key, and then the blob if there is one.
  std::string run(const CacheKey& key, std::string_view blob = {}) {
    sqlite3_bind_int(statement_.get(), 4, key.profile_version);
    if (!blob.empty()) bind_blob(5, blob);
    return run({key.file, key.options, key.identity});
  }

  void bind_blob(int index, std::string_view blob) {
    if (sqlite3_bind_blob64(statement_.get(), index, blob.data(), blob.size(), nullptr) !=
        SQLITE_OK) {
      throw SqliteError(database_);
    }
  }

  /// With these as its first parameters. Gives the first column of the first row, if there is one.
  std::string run(std::initializer_list<std::string_view> texts) {
    sqlite3_stmt* const statement = statement_.get();
    int index = 0;
    for (const std::string_view text : texts) {
      sqlite3_bind_text64(statement, ++index, text.data(), text.size(), nullptr, SQLITE_UTF8);
    }
    std::string value;
    for_each_row([&](std::string first) { value = std::move(first); });
    return value;
  }

  /// Calls `take` with the first column of each row.
  void for_each_row(const std::function<void(std::string)>& take) {
    sqlite3_stmt* const statement = statement_.get();
    while (sqlite3_step(statement) == SQLITE_ROW) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, 0));
      if (bytes != nullptr) take(std::string(bytes, sqlite3_column_bytes(statement, 0)));
    }
    if (sqlite3_reset(statement) != SQLITE_OK) throw SqliteError(database_);
  }

 private:
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// Another run holds the lock for one short transaction at a time, so this polls often.
int wait_for_lock(void* runtime, int tries) {
  constexpr std::chrono::milliseconds pause(2), patience(60'000);
  if (static_cast<const Runtime*>(runtime)->cancelled() || tries * pause > patience) return 0;
  std::this_thread::sleep_for(pause);
  return 1;
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes.substr(offset, sizeof number)) number = number << 8 | byte;
  return number;
}

}  // namespace

CacheFile::CacheFile(std::string path, const Runtime& runtime, Use use)
    : path_(std::move(path)), runtime_(runtime), database_(nullptr, sqlite3_close) {
  if (path_.find("://") != std::string::npos) {
    fail(ErrorKind::usage, "a cache must be a local file, not a URL");
  }
  // Absolute, so that SQLite sees no special name such as ":memory:".
  const std::filesystem::path place = std::filesystem::absolute(path_);
  if (std::error_code absent; !std::filesystem::exists(place, absent)) {
    // SQLite would let everyone read it. Its journal gets the same mode.
    if (use == Use::write &&
        !FileDescriptor(::open(place.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) {
      fail(ErrorKind::system, "cannot write the cache {}: {}", path_, errno_text());
    }
  } else if (!std::filesystem::is_regular_file(place, absent)) {
    fail(ErrorKind::usage, "cannot use {} as a cache: it is not a regular file", path_);
  }

  // Also to read: the journal of a job that was killed must be played back, where that is allowed.
  sqlite3* database = nullptr;
  const int code = sqlite3_open_v2(place.c_str(), &database,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(database);
  if (code != SQLITE_OK) {
    errno = sqlite3_system_errno(database);
    fail(ErrorKind::system, "cannot open the cache {}: {}", path_, errno_text());
  }
  check_header();
  if (use == Use::write && sqlite3_db_readonly(database, "main") != 0) {
    fail(ErrorKind::system, "cannot write the cache {}: it is read-only", path_);
  }
  sqlite3_busy_handler(database, wait_for_lock, const_cast<Runtime*>(&runtime));
}

/// Before any statement, because even a query can change a database: it may replay a journal.
/// Through SQLite's own handle, because closing another would drop this process's locks.
void CacheFile::check_header() {
  constexpr std::size_t format_offset = 60, application_offset = 68;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  sqlite3_int64 size = -1;
  file->pMethods->xFileSize(file, &size);
  if (size == 0) return;
  std::string header(100, '\0');
  file->pMethods->xRead(file, header.data(), static_cast<int>(header.size()), 0);
  if (!header.starts_with("SQLite format 3") ||
      big_endian_at(header, application_offset) != application_id) {
    fail(ErrorKind::usage, "{} is not a finetooth cache, and is left as it is", path_);
  }
  if (const std::uint32_t format = big_endian_at(header, format_offset); format > format_version) {
    fail(ErrorKind::usage,
         "the cache {} has format {}, from a later release; this one reads up to format {}", path_,
         format, format_version);
  }
}

void CacheFile::read(const std::function<void(const Find&)>& look_up) {
  reading([&] {
    Statement select(database_.get(),
                     "SELECT result FROM results"
                     " WHERE file = ? AND options = ? AND identity = ? AND profile_version = ?");
    look_up([&](const CacheKey& key) { return select.run(key); });
  });
}

void CacheFile::write(std::span<const CacheEntry> entries) {
  writing([&] {
    Statement replace(database_.get(), "REPLACE INTO results VALUES (?, ?, ?, ?, ?)");
    for (const CacheEntry& entry : entries) replace.run(entry.key, entry.result);
  });
}

void CacheFile::erase_files(const std::function<bool(const std::string& file)>& is_gone) {
  std::vector<std::string> gone;
  reading([&] {
    Statement select(database_.get(), "SELECT DISTINCT file FROM results");
    select.for_each_row([&](std::string file) {
      if (is_gone(file)) gone.push_back(std::move(file));
    });
  });
  if (gone.empty()) return;
  try {
    writing([&] {
      Statement erase(database_.get(), "DELETE FROM results WHERE file = ?");
      for (const std::string_view file : gone) erase.run({file});
    });
  } catch (const SqliteError&) {
    // Results too many do no harm, and the next run tries again.
    runtime_.throw_if_cancelled();
  }
}

std::string CacheFile::property(const std::string& name) {
  std::string value;
  reading([&] {
    value = Statement(database_.get(), "SELECT value FROM properties WHERE name = ?")
                .run({std::string_view(name)});
  });
  return value;
}

void CacheFile::set_property(const std::string& name, std::string_view value) {
  try {
    writing([&] {
      Statement replace(database_.get(), "REPLACE INTO properties VALUES (?, ?)");
      replace.bind_blob(2, value);
      replace.run({std::string_view(name)});
    });
  } catch (const SqliteError& error) {
    runtime_.throw_if_cancelled();
    fail(ErrorKind::system, "cannot write the cache {}: {}", path_, error.what());
  }
}

void CacheFile::reading(const std::function<void()>& statements) {
  const std::scoped_lock lock(mutex_);
  try {
    const Transaction transaction(database_.get(), "BEGIN");
    if (has_tables()) statements();
  } catch (const SqliteError& error) {
    runtime_.throw_if_cancelled();
    if (!error.is_damage()) {
      fail(ErrorKind::system, "cannot read the cache {}: {}", path_, error.what());
    }
    is_damaged_ = true;
  }
}

void CacheFile::writing(const std::function<void()>& statements) {
  const std::scoped_lock lock(mutex_);
  const auto commit = [&] {
    create_tables();
    Transaction transaction(database_.get(), "BEGIN IMMEDIATE");
    statements();
    transaction.commit();
  };
  try {
    if (!is_damaged_) return commit();
  } catch (const SqliteError& error) {
    if (!error.is_damage()) throw;
  }
  start_anew();
  commit();
}

/// In a commit of its own: a large one writes its header last, and a kill would leave no mark.
void CacheFile::create_tables() {
  // The journal stays in its default mode: a write-ahead log fails on network file systems.
  execute(database_.get(), "PRAGMA page_size = 65536; PRAGMA synchronous = NORMAL");
  if (has_tables()) return;
  Transaction transaction(database_.get(), "BEGIN IMMEDIATE");
  execute(database_.get(), fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                       application_id, format_version, tables));
  transaction.commit();
}

bool CacheFile::has_tables() {
  const int code = sqlite3_table_column_metadata(database_.get(), "main", "results", nullptr,
                                                 nullptr, nullptr, nullptr, nullptr, nullptr);
  if (code != SQLITE_OK && code != SQLITE_ERROR) throw SqliteError(database_.get());
  return code == SQLITE_OK;
}

void CacheFile::start_anew() {
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 1, nullptr);
  execute(database_.get(), "VACUUM");
  sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 0, nullptr);
  is_damaged_ = false;
  ++restarts_;
}

}  // namespace finetooth
