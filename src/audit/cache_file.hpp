// The SQLite file behind --cache. It stores bytes under keys, and knows nothing of what they mean.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "base/runtime.hpp"

struct sqlite3;

namespace finetooth {

/// An entry replaces the one with the same file and options, and is found only if all four match.
struct CacheKey {
  std::string file;
  std::string options;
  /// Differs whenever the file's content may.
  std::string identity;
  int profile_version = 0;
};

struct CacheEntry {
  CacheKey key;
  std::string result;
};

/// Thread-safe, and other processes may use the file at the same time. Damage makes entries
/// absent; the next write then starts the file anew.
class CacheFile {
 public:
  /// Of the tables. Every later release must open files of every earlier format.
  static constexpr int format_version = 1;

  /// Of the file that lies beside it during a commit.
  static constexpr const char* journal_ending = "-journal";

  enum class Use { read, write };
  /// To write, creates the file if need be. Throws, having changed nothing, if it is not a cache.
  CacheFile(std::string path, const Runtime& runtime, Use use = Use::write);

  const std::string& path() const { return path_; }

  /// The stored result, or nothing.
  using Find = std::function<std::string(const CacheKey&)>;
  /// Calls `look_up`, which should be brief: it holds up writers.
  void read(const std::function<void(const Find&)>& look_up);

  /// All or nothing, and on disk when it returns.
  void write(std::span<const CacheEntry> entries);

  /// Drops all entries of the files that pass the test, if the cache can be written. Later entries
  /// take their room.
  void erase_files(const std::function<bool(const std::string& file)>& is_gone);

  /// Bytes that concern the file as a whole. Empty if there are none by this name.
  std::string property(const std::string& name);
  void set_property(const std::string& name, std::string_view value);

  /// How often damage has made this object start the file anew.
  int restarts() const { return restarts_; }

 private:
  /// Each runs `statements` in one transaction.
  void reading(const std::function<void()>& statements);
  void writing(const std::function<void()>& statements);
  void check_header();
  bool has_tables();
  void create_tables();
  void start_anew();

  std::string path_;
  const Runtime& runtime_;
  std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  bool is_damaged_ = false;
  int restarts_ = 0;
};

}  // namespace finetooth
