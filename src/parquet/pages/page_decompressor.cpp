#include "parquet/pages/page_decompressor.hpp"

#include <isa-l/igzip_lib.h>
#include <snappy.h>
#include <sys/uio.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"

namespace finetooth {
namespace {

using Codec = arrow::Compression;

bool has_gzip_header(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

std::size_t snappy_size(std::string_view bytes) {
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(bytes.data(), bytes.size(), &size)) {
    fail(ErrorKind::corrupt, "a page is not valid Snappy data");
  }
  return size;
}

/// Only Snappy must state the size. The others may state none, or that of one of several members.
std::uint64_t likely_size(Codec::type codec, std::string_view bytes) {
  if (codec == Codec::SNAPPY) return snappy_size(bytes);
  if (codec == Codec::ZSTD) {
    const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    return size < ZSTD_CONTENTSIZE_ERROR ? size : bytes.size();
  }
  if (!has_gzip_header(bytes) || bytes.size() < 4) return bytes.size();
  constexpr std::uint64_t highest_likely_ratio = 16;
  return std::min<std::uint64_t>(load<std::uint32_t>(bytes.data() + bytes.size() - 4),
                                 highest_likely_ratio * bytes.size());
}

}  // namespace

PageDecompressor::PageDecompressor(PageMemory& memory) : memory_(memory) {}

PageDecompressor::~PageDecompressor() = default;

void PageDecompressor::FreeContext::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

std::string_view PageDecompressor::decompress(arrow::Compression::type codec,
                                              std::string_view bytes,
                                              std::optional<std::int64_t> claimed_size,
                                              Buffer& into) {
  if (claimed_size && *claimed_size < 0)
    fail(ErrorKind::corrupt, "a page is shorter than its levels");
  // Some writers compress nothing to nothing, which is no valid stream.
  std::optional<std::size_t> size = bytes.empty() ? std::optional<std::size_t>(0) : std::nullopt;
  std::uint64_t room = claimed_size ? *claimed_size : size ? 0 : likely_size(codec, bytes);
  for (; !size; room = memory_.next_size_after(into.capacity())) {
    memory_.admit(room);
    into.reserve(room);
    size = codec == Codec::SNAPPY ? try_snappy(bytes, into)
           : codec == Codec::ZSTD ? try_zstd(bytes, into)
                                  : try_gzip(bytes, into);
    if (!size && claimed_size) break;
  }
  if (claimed_size && (!size || std::cmp_not_equal(*size, *claimed_size))) {
    fail(ErrorKind::corrupt, "a page does not decompress to the {} bytes that its header says",
         *claimed_size);
  }
  return {into.reserve(*size), *size};
}

std::optional<std::size_t> PageDecompressor::try_snappy(std::string_view bytes, Buffer& into) {
  const iovec output{into.data(), snappy_size(bytes)};
  if (output.iov_len > into.capacity()) return std::nullopt;
  if (!snappy::RawUncompressToIOVec(bytes.data(), bytes.size(), &output, 1)) {
    fail(ErrorKind::corrupt, "a page is not valid Snappy data");
  }
  return output.iov_len;
}

std::optional<std::size_t> PageDecompressor::try_zstd(std::string_view bytes, Buffer& into) {
  if (!zstd_) zstd_.reset(ZSTD_createDCtx());
  if (!zstd_) throw std::bad_alloc();
  const std::size_t size =
      ZSTD_decompressDCtx(zstd_.get(), into.data(), into.capacity(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) == 0) return size;
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return std::nullopt;
  fail(ErrorKind::corrupt, "a page is not valid zstd data: {}", ZSTD_getErrorName(size));
}

std::optional<std::size_t> PageDecompressor::try_gzip(std::string_view bytes, Buffer& into) {
  if (!gzip_) gzip_ = std::make_unique_for_overwrite<inflate_state>();
  inflate_state& state = *gzip_;
  std::size_t size = 0;
  // The format allows several members. Like libparquet, this also takes zlib's wrapper.
  while (!bytes.empty()) {
    isal_inflate_init(&state);
    state.crc_flag = has_gzip_header(bytes) ? ISAL_GZIP : ISAL_ZLIB;
    // ISA-L does not write to its input.
    state.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
    state.avail_in = bytes.size();
    state.next_out = reinterpret_cast<std::uint8_t*>(into.data()) + size;
    state.avail_out = into.capacity() - size;
    const bool is_sound = isal_inflate(&state) == ISAL_DECOMP_OK;
    if (!is_sound || state.block_state != ISAL_BLOCK_FINISH) {
      if (is_sound && state.avail_out == 0) return std::nullopt;
      fail(ErrorKind::corrupt, "a page is not valid gzip data");
    }
    size = into.capacity() - state.avail_out;
    bytes.remove_prefix(bytes.size() - state.avail_in);
  }
  return size;
}

}  // namespace finetooth
