// What every verb starts from: checked options, listed files, and an engine to run plans on.
#pragma once

#include "dataset/engine.hpp"
#include "finetooth/logs.hpp"
#include "logs/formats.hpp"
#include "logs/query.hpp"

namespace finetooth {

class LogJob {
 public:
  /// Throws a usage error for a bad option, before it lists anything.
  LogJob(const LogOptions& options, Engine& engine);

  const LogOptions& options() const { return options_; }
  const Query& query() const { return query_; }
  const Listing& listing() const { return listing_; }
  /// Nothing if each file's is found as it is read.
  std::optional<LogFormat> given_format() const { return framing_.format; }
  Engine& engine() { return engine_; }

  struct Reading {
    /// Those that the verb uses, beside the filters'. An unknown one is a usage error.
    std::vector<std::string> fields;
    /// Whether it uses others too, that need no check.
    bool needs_records = false;
    /// Whether it has line numbers to give as it goes, and in the order of the files.
    bool numbers_in_order = false;
    bool numbers_in_any_order = false;
    bool read_again = false;
    bool promptly = false;
  };
  /// All the lines, for a log stage to follow.
  Plan text(const Reading& reading);

  /// Calls `look` with the first lines of each file, until it returns false. Returns whether it saw
  /// every line.
  bool sample(std::uint64_t bytes_per_file, const std::function<bool(const TextBlock&)>& look);

  /// These tell of the latest pass over the text.
  std::uint64_t lines_read() const;
  /// None if it needed no fields, and so never looked for them.
  std::vector<std::string> formats_read() const;
  LogPlace place_of(std::uint64_t position) const;
  std::uint32_t file_index_of(std::uint64_t position) const {
    return splits_.at(position >> 40).file_index;
  }

 private:
  void check_fields(std::vector<std::string> names, TextInput& text);
  bool some_line_has(const std::string& name, TextInput& text);

  const LogOptions& options_;
  Engine& engine_;
  FramingSettings framing_;
  Query query_;
  std::shared_ptr<TextFiles> files_;
  Listing listing_;
  std::vector<Split> splits_;
  bool promptly_ = false;
  bool reads_fields_ = false;
};

/// For a worker, to make the stages of every verb again.
void register_log_parts(Registry& registry);

}  // namespace finetooth
