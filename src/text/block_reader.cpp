#include "text/block_reader.hpp"

#include <simdutf.h>

#include "base/printable.hpp"

namespace finetooth {
namespace {

/// The place after the last LF or CR, or 0.
std::size_t after_last_line_end(std::string_view text) {
  const auto after_last = [&](std::size_t from, char byte) -> std::size_t {
    const void* found = ::memrchr(text.data() + from, byte, text.size() - from);
    return found == nullptr ? from : static_cast<const char*>(found) - text.data() + 1;
  };
  return after_last(after_last(0, '\n'), '\r');
}

void end_lines_with_newline(ByteBuffer& text) {
  std::string_view rest = text.view();
  char* out = text.data();
  for (std::size_t at = 0; (at = rest.find('\r')) != std::string_view::npos;) {
    const bool is_pair = rest.substr(at + 1).starts_with('\n');
    std::memmove(out, rest.data(), at);
    out += at;
    *out++ = '\n';
    rest.remove_prefix(at + (is_pair ? 2 : 1));
  }
  std::memmove(out, rest.data(), rest.size());
  text.set_end(out + rest.size());
}

void replace_bad_bytes(ByteBuffer& text) {
  if (simdutf::validate_utf8(text.data(), text.size())) return;
  // Line by line, because most lines are sound and checking is far faster than mending.
  ByteBuffer mended;
  for (std::string_view rest = text.view(); !rest.empty();) {
    const std::size_t sound = simdutf::validate_utf8_with_errors(rest.data(), rest.size()).count;
    mended.append(rest.substr(0, sound));
    rest.remove_prefix(sound);
    const std::string_view line_end = rest.substr(0, rest.find('\n') + 1);
    mended.append(to_valid_utf8(line_end));
    rest.remove_prefix(line_end.size());
  }
  text.assign(mended.view());
}

}  // namespace

void BlockReader::read_more(ByteBuffer& text, std::size_t count) {
  const std::size_t wanted = text.size() + count;
  // A long line gets its room in few steps, as each copies it. Room that stays empty costs nothing.
  const bool is_long_line = text.size() > 2 * count && wanted >= text.capacity();
  text.room_for(is_long_line
                    ? std::min(15 * text.size(), settings_.longest_line - text.size()) + count
                    : count);
  try {
    do {
      char* into = text.data() + text.size();
      std::size_t got = source_->read({into, wanted - text.size()});
      ended_ = got == 0;
      if (std::exchange(after_carriage_return_, false) && got > 0 && *into == '\n') {
        std::memmove(into, into + 1, --got);
      }
      text.set_size(text.size() + got);
    } while (!ended_ && text.size() < wanted && !(settings_.promptly && source_->is_idle()));
  } catch (const Error& error) {
    if (!error.concerns_one_file()) throw;
    damage_ = error;
    ended_ = true;
  }
}

std::optional<ByteSurvey> BlockReader::next(ByteBuffer& text) {
  text.assign(rest_.view());
  rest_.clear();
  while (!ended_) {
    const std::size_t unfinished = text.size();
    read_more(text, settings_.block_size);
    const std::string_view fresh = text.view().substr(unfinished);
    if (text.size() > settings_.longest_line &&
        unfinished + std::min(fresh.find_first_of("\r\n"), fresh.size()) > settings_.longest_line) {
      throw LineTooLong();
    }
    const std::size_t end = after_last_line_end(fresh);
    if (end == 0 || ended_) continue;
    after_carriage_return_ = fresh.ends_with('\r');
    rest_.assign(fresh.substr(end));
    text.set_size(unfinished + end);
    break;
  }
  if (text.empty()) return std::nullopt;
  if (!text.view().ends_with('\n') && !text.view().ends_with('\r')) text.append('\n');

  ByteSurvey survey = survey_bytes(text.view());
  if (survey.has_control && text.view().find('\r') != std::string_view::npos) {
    end_lines_with_newline(text);
    survey = survey_bytes(text.view());
  }
  if (!survey.ascii) replace_bad_bytes(text);
  return survey;
}

}  // namespace finetooth
