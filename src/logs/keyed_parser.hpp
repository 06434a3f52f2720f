#pragma once

#include <array>

#include "base/byte_buffer.hpp"
#include "logs/parser.hpp"

namespace finetooth {

/// For formats whose lines name their own fields. It knows the usual names of the common ones.
class KeyedParser : public Parser {
 public:
  bool parse(std::string_view line) final {
    line_ = line;
    roles_known_ = false;
    time_.reset();
    pairs_.clear();
    return read_pairs(line, pairs_);
  }

  std::optional<Time> time(Calendar& calendar) final;
  std::optional<Level> level() final;
  std::string_view message() final;
  std::string_view source() final;

  int find_field(std::string_view name) final;
  Value field(int index) final;
  void list_entries(Calendar& calendar, std::vector<Entry>& entries) final;

 protected:
  /// A field as it is written. Most are never asked for, and so never decoded.
  struct Pair {
    std::string_view name;
    /// Without its quotes.
    std::string_view text;
    bool is_quoted;
    /// Whether `text` is now the value itself. Each line of a stack trace asks for it again.
    bool is_decoded = false;
  };

 private:
  enum class Role : std::uint8_t { time, level, message, source };

  /// What these give must last until the next line, and text needs read_slack after it.
  virtual bool read_pairs(std::string_view line, std::vector<Pair>& pairs) = 0;
  virtual Value decode(const Pair& pair) = 0;

  /// Null if the line has none.
  Pair* pair_for(Role role);
  Value value_of(Pair& pair);
  Value value_for(Role role);

  std::string_view line_;
  std::vector<Pair> pairs_;
  bool roles_known_ = false;
  std::optional<Time> time_;
  std::array<Pair*, 4> by_role_{};
  std::vector<std::string> asked_for_;
  ByteBuffer message_;
};

}  // namespace finetooth
