#include "storage/text_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/fail.hpp"
#include "base/file_descriptor.hpp"
#include "base/printable.hpp"

namespace finetooth {
namespace {

constexpr std::size_t largest_file = 1'000'000'000;
constexpr int cancel_check_ms = 100;

[[noreturn]] void fail_to_read(const std::string& path, std::string_view flag) {
  const std::string cause = errno_text();
  fail(ErrorKind::usage, "cannot read {} {}: {}", flag, printable(path), cause);
}

std::string read_bytes(const std::string& path, std::string_view flag, const Runtime& runtime) {
  const FileDescriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                        : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) fail_to_read(path, flag);
  std::string bytes;
  std::array<char, 1 << 16> block;
  struct stat status{};
  ::fstat(file.get(), &status);
  // A pipe has no size until it is read.
  while (std::max<std::size_t>(status.st_size, bytes.size()) <= largest_file) {
    runtime.throw_if_cancelled();
    if (pollfd input{file.get(), POLLIN, 0}; ::poll(&input, 1, cancel_check_ms) <= 0) continue;
    const ssize_t count = ::read(file.get(), block.data(), block.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail_to_read(path, flag);
    if (count > 0) bytes.append(block.data(), count);
  }
  fail(ErrorKind::usage, "{} {} is larger than the limit of {}", flag, printable(path),
       byte_size(largest_file));
}

/// With no byte order mark the bytes stay as they are, since file names need not be UTF-8.
std::string decode(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark = 0;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  if (encoding == nullptr) return bytes;
  std::string text;
  return icu::UnicodeString(bytes.data() + mark, size - mark, encoding).toUTF8String(text);
}

}  // namespace

std::string read_text_file(const std::string& path, std::string_view flag, const Runtime& runtime) {
  return decode(read_bytes(path, flag, runtime));
}

}  // namespace finetooth
