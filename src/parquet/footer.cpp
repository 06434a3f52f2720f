#include "parquet/footer.hpp"

#include <parquet/metadata.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "parquet/library_errors.hpp"
#include "parquet/nesting_depth.hpp"

namespace finetooth {
namespace {

constexpr std::string_view magic = "PAR1";
constexpr std::string_view encrypted_magic = "PARE";
/// The footer's length, then the magic.
constexpr std::size_t trailer_size = 8;
constexpr std::uint64_t read_whole_up_to = 64 << 10;
constexpr std::uint64_t first_tail_size = 16 << 10;

std::shared_ptr<parquet::FileMetaData> parse(std::string_view footer) {
  // Thrift sizes a list by its claimed length, and its elements are far larger in memory.
  const auto size = static_cast<std::int32_t>(footer.size());
  parquet::ReaderProperties properties;
  properties.set_thrift_string_size_limit(size);
  properties.set_thrift_container_size_limit(size / 4 + 16);
  std::uint32_t length = size;
  try {
    check_nesting_depth(footer, properties.thrift_container_size_limit());
    return parquet::FileMetaData::Make(footer.data(), &length, properties);
  } catch (...) {
    rethrow_at("the footer");
  }
}

}  // namespace

Footer::Footer(InputFile& file, std::uint64_t size, const ScanLimits& limits)
    : file_(file), size_(size) {
  if (size == 0) fail(ErrorKind::empty, "the file has no bytes");
  read_tail(size <= read_whole_up_to ? size : first_tail_size);
  if (tail_.ends_with(encrypted_magic) && size > trailer_size + magic.size()) {
    fail(ErrorKind::encrypted, "the footer is encrypted");
  }
  if (!tail_.ends_with(magic) || size < trailer_size + magic.size()) {
    if (!starts_like_parquet()) fail(ErrorKind::not_parquet, "the file does not start with PAR1");
    fail(ErrorKind::truncated, "the file ends after {} with no footer", counted(size, "byte"));
  }

  const std::uint64_t length = load<std::uint32_t>(tail_.data() + tail_.size() - trailer_size);
  if (length + trailer_size + magic.size() > size) {
    fail(starts_like_parquet() ? ErrorKind::corrupt : ErrorKind::not_parquet,
         "the footer claims {} in a file of {}", byte_size(length), byte_size(size));
  }
  if (length > limits.largest_footer) {
    fail(ErrorKind::too_large,
         "the footer has {}; the limit is {} (a twelfth of --memory-limit, at most 256 MiB)",
         byte_size(length), byte_size(limits.largest_footer));
  }
  offset_ = size - trailer_size - length;
  if (length + trailer_size > tail_.size()) read_tail(length + trailer_size);
  metadata_ = parse(already_read({offset_, length}));
}

void Footer::read_tail(std::uint64_t size) {
  tail_ = {tail_buffer_.reserve(size), size};
  file_.keep({size_ - size, size});
  file_.read_at(size_ - size, {tail_buffer_.data(), size});
}

std::string_view Footer::already_read(ByteRange range) const {
  const std::uint64_t tail_offset = size_ - tail_.size();
  return range.offset < tail_offset ? "" : tail_.substr(range.offset - tail_offset, range.size);
}

bool Footer::starts_like_parquet() const {
  std::string start(already_read(leading_magic));
  if (start.empty()) {
    start.resize(leading_magic.size);
    file_.read_at(0, start);
  }
  return magic.starts_with(start) || start == encrypted_magic;
}

void Footer::check_leading_magic() const {
  if (!starts_like_parquet()) {
    fail(ErrorKind::corrupt, "the file has a footer but does not start with PAR1");
  }
}

}  // namespace finetooth
