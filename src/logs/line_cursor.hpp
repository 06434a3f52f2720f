// Steps through the lines of a block that pass a query's filters, and gives their fields.
//
// Filters on text go first, over the whole block. A line is parsed only if a field is asked for.
#pragma once

#include <array>

#include "logs/condition.hpp"
#include "logs/formats.hpp"
#include "logs/named_groups.hpp"
#include "text/prefilter.hpp"
#include "text/words.hpp"

namespace finetooth {

class LineCursor {
 public:
  /// Throws a usage error for anything wrong in the query.
  explicit LineCursor(const Query& query);

  /// A number for field(). Any name will do: a line that has no such field gives a missing value.
  std::size_t bind(const std::string& name);
  /// The fields that --extract adds.
  std::vector<LogField> extracted_fields() const;

  void start(const TextBlock& block);
  /// To the next line that passes the filters.
  bool next();
  /// To any line of the block, best in their order.
  void move_to(std::string_view line) {
    line_ = line;
    kind_.reset();
  }

  const TextBlock& block() const { return block_; }
  LogFormat format() const { return static_cast<LogFormat>(block_.dialect); }
  std::string_view line() const { return line_; }
  /// The number of lines before this one in its split.
  std::uint64_t lines_before();

  enum class Kind : std::uint8_t { record, continuation, unparsed };
  Kind kind() { return kind_ ? *kind_ : resolve(); }
  /// Of the record that the line belongs to. Null if there is none.
  Parser* record() { return kind() == Kind::unparsed ? nullptr : parsers_->current.get(); }

  std::optional<Time> time() {
    return record() != nullptr ? record()->time(calendar_) : std::nullopt;
  }
  std::optional<Level> level() { return record() != nullptr ? record()->level() : std::nullopt; }
  std::string_view message() {
    if (kind() == Kind::record) return record()->message();
    return may_be_untidy_ ? tidied(line_, tidied_line_) : line_;
  }
  Value field(std::size_t bound);

  void list_entries(std::vector<Parser::Entry>& entries);

 private:
  enum class Source : std::uint8_t { file, line_number, time, level, message, format };
  struct Binding {
    std::string name;
    Source source;
    /// Pairs of an index in extracts_ and a field of it. The first that has a value is taken.
    std::vector<std::pair<std::size_t, int>> extracted;
  };
  struct Extract {
    NamedGroups groups;
    const char* searched_line = nullptr;
    bool found = false;
  };
  /// Two, so that a line which fails to parse leaves the record above it in place.
  struct Parsers {
    std::unique_ptr<Parser> current;
    std::unique_ptr<Parser> spare;
    /// For each binding.
    std::vector<int> field_indices;
  };
  struct BoundCondition {
    std::size_t field;
    ConditionTest test;
  };

  bool passes_filters();
  bool has_words(std::string_view line);
  Kind resolve();
  /// Takes the line as the record of those below it, unless it continues one itself.
  bool try_start_record(std::string_view line, bool may_be_untidy);
  Value own_field(std::size_t bound);
  Value extracted_field(const Binding& binding);

  std::string pattern_;
  Calendar calendar_;
  std::vector<Extract> extracts_;
  std::vector<Binding> bindings_;
  std::array<Parsers, log_format_count> parsers_by_format_;

  Prefilter prefilter_;
  std::vector<Regex> regexes_;
  /// Each with a space before and after every word, as are a line's in line_words_.
  std::vector<std::string> phrases_;
  std::string line_words_;
  WordSplitter splitter_;
  std::vector<BoundCondition> conditions_;

  TextBlock block_;
  bool may_be_untidy_ = false;
  /// Only ever of line_, so that views of its message last as long as it does.
  ByteBuffer tidied_line_;
  ByteBuffer scratch_;
  Parsers* parsers_ = nullptr;
  std::vector<std::string_view> candidates_;
  std::size_t next_candidate_ = 0;
  std::string_view line_;
  std::optional<Kind> kind_;
  bool has_record_ = false;
  /// The start of the line after the last one that was resolved. Null at the top of a block.
  const char* resolved_to_ = nullptr;
  const char* counted_to_ = nullptr;
  std::uint64_t lines_counted_ = 0;
};

}  // namespace finetooth
