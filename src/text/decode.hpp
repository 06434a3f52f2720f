// From the bytes of a file to UTF-8.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "text/byte_source.hpp"

namespace finetooth {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Enough of a file's start to tell whether it is compressed, or has a byte order mark.
inline constexpr std::size_t signature_size = 10;

bool is_compressed(std::string_view start);

/// What the decoder of one file may use. Only xz in several blocks can use more than one thread.
struct DecoderShare {
  std::size_t threads = 1;
  std::uint64_t memory = 0;
};
/// For a source whose start is_compressed. Reads every member.
std::unique_ptr<ByteSource> decompress(std::unique_ptr<BufferedSource> source,
                                       DecoderShare share = {});

/// The encoding to convert from, or empty for UTF-8. A byte order mark overrules `asked`.
/// Throws a usage error for an unknown name.
std::string encoding_of(std::string_view start, const std::string& asked);

std::unique_ptr<ByteSource> transcode(std::unique_ptr<BufferedSource> source,
                                      const std::string& encoding);

}  // namespace finetooth
