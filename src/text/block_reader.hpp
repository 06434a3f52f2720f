// Cuts a source into blocks of whole lines, in the one form that everything after it relies on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "finetooth/error.hpp"
#include "text/byte_source.hpp"
#include "text/vector_scan.hpp"

namespace finetooth {

/// Thrown by a reader that does not know where in its file it started.
struct LineTooLong : std::exception {};

/// Takes the last line off a text that ends in a newline, and gives it without that.
inline std::string_view take_last_line(std::string_view& text) {
  const char* const end = text.data() + text.size() - 1;
  const auto* above = static_cast<const char*>(::memrchr(text.data(), '\n', text.size() - 1));
  text = {text.data(), above == nullptr ? text.data() : above + 1};
  return {text.data() + text.size(), end};
}

class BlockReader {
 public:
  struct Settings {
    std::size_t block_size;
    std::size_t longest_line;
    /// A block ends early when the source is idle, so that a live log is shown as it comes.
    bool promptly = false;
  };

  BlockReader(std::unique_ptr<ByteSource> source, Settings settings)
      : source_(std::move(source)), settings_(settings) {}

  /// Fills `text` with valid UTF-8 in which each line ends in one LF. Nothing at the end.
  std::optional<ByteSurvey> next(ByteBuffer& text);

  bool has_ended() const { return ended_; }
  /// Why the source ended early, if it did.
  const std::optional<Error>& damage() const { return damage_; }

 private:
  void read_more(ByteBuffer& text, std::size_t count);

  std::unique_ptr<ByteSource> source_;
  Settings settings_;
  /// The start of a line whose end has not been read.
  ByteBuffer rest_;
  bool after_carriage_return_ = false;
  bool ended_ = false;
  std::optional<Error> damage_;
};

}  // namespace finetooth
