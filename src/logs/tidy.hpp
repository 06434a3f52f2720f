// What terminals, editors and web pages add to a line, and a format's parser should not see.
#pragma once

#include <string_view>

#include "base/byte_buffer.hpp"

namespace finetooth {

/// The line with no colour codes, with plain spaces for no-break ones, and with no NULs or byte
/// order mark at its ends. It is in `scratch` if it has to be. The line needs read_slack after it.
std::string_view tidied(std::string_view line, ByteBuffer& scratch);

}  // namespace finetooth
