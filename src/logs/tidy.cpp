#include "logs/tidy.hpp"

#include "logs/text_cursor.hpp"
#include "text/decode.hpp"
#include "text/vector_scan.hpp"

namespace finetooth {
namespace {

/// ESC [ 1;31 m sets a colour, and grep follows it with ESC [ K. tput ends one with ESC ( B.
bool skip_colour_code(TextCursor& in) {
  TextCursor ahead = in;
  if (!ahead.skip("\x1b[")) return in.skip("\x1b(B");
  ahead.take_while([](char c) { return is_digit(c) || c == ';' || c == ':'; });
  if (!ahead.skip('m') && !ahead.skip('K')) return false;
  in = ahead;
  return true;
}

}  // namespace

std::string_view tidied(std::string_view line, ByteBuffer& scratch) {
  // Rotation by truncating leaves NULs, and files joined with cat keep their marks.
  while (line.starts_with('\0')) line.remove_prefix(1);
  while (line.ends_with('\0')) line.remove_suffix(1);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());

  std::size_t sound = find_unprintable(line);
  if (sound == line.size()) return line;
  scratch.clear();
  for (TextCursor in(line);; sound = find_unprintable(in.rest())) {
    scratch.append(in.take(sound));
    if (in.at_end()) return scratch.view();
    if (in.skip("\u00A0")) {
      scratch.append(' ');
    } else if (!skip_colour_code(in)) {
      scratch.append(in.take(1));
    }
  }
}

}  // namespace finetooth
