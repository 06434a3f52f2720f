#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <array>

#include "base/fail.hpp"
#include "text/decode.hpp"

namespace finetooth {
namespace {

using namespace std::string_view_literals;

/// The most that `zstd --long` makes, and more than xz does.
constexpr int largest_window_bits = 31;

[[noreturn]] void refuse_window() {
  fail(ErrorKind::too_large, "the archive needs a window of more than {} GiB",
       1 << (largest_window_bits - 30));
}

/// What one call of a library did.
struct Step {
  std::size_t taken;
  std::size_t made;
  bool member_ended;
  bool damaged;
};

/// Decodes one member of an archive.
class Member {
 public:
  Member() = default;
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  virtual ~Member() = default;
  virtual Step decode(std::string_view in, std::span<char> out) = 0;
};

/// For the libraries that keep their cursors in a struct, as zlib does.
template <class Stream, class Call>
Step step_of(Stream& stream, std::string_view in, std::span<char> out, const Call& call) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out.size();
  const auto [ended, damaged] = call();
  return {in.size() - stream.avail_in, out.size() - stream.avail_out, ended, damaged};
}

class Gzip final : public Member {
 public:
  Gzip() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }
  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(state_, in, out, [&] {
      const bool damaged = isal_inflate(&state_) != ISAL_DECOMP_OK;
      return std::pair(state_.block_state == ISAL_BLOCK_FINISH, damaged);
    });
  }

 private:
  inflate_state state_;
};

class Bzip2 final : public Member {
 public:
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }
  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(stream_, in, out, [&] {
      const int status = BZ2_bzDecompress(&stream_);
      return std::pair(status == BZ_STREAM_END, status < 0);
    });
  }

 private:
  bz_stream stream_{};
};

class Xz final : public Member {
 public:
  explicit Xz(DecoderShare share) {
    lzma_mt options{};
    options.threads = share.threads;
    options.memlimit_threading = share.threads > 1 ? share.memory : 0;
    // The decoder's own state is far less than the margin.
    options.memlimit_stop = (std::uint64_t{1} << largest_window_bits) + (1 << 20);
    if (lzma_stream_decoder_mt(&stream_, &options) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() override { lzma_end(&stream_); }
  Step decode(std::string_view in, std::span<char> out) override {
    return step_of(stream_, in, out, [&] {
      const lzma_ret status = lzma_code(&stream_, in.empty() ? LZMA_FINISH : LZMA_RUN);
      if (status == LZMA_MEMLIMIT_ERROR) refuse_window();
      return std::pair(status == LZMA_STREAM_END,
                       status > LZMA_STREAM_END && status != LZMA_BUF_ERROR);
    });
  }

 private:
  lzma_stream stream_{};
};

class Zstd final : public Member {
 public:
  Zstd() {
    if (context_ == nullptr) throw std::bad_alloc();
    // Archives made with --long need more than the default allows.
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, largest_window_bits);
  }
  ~Zstd() override { ZSTD_freeDCtx(context_); }
  Step decode(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) refuse_window();
    return {from.pos, to.pos, status == 0, ZSTD_isError(status) != 0};
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class Lz4 final : public Member {
 public:
  Lz4() {
    if (LZ4F_createDecompressionContext(&context_, LZ4F_VERSION) != 0) throw std::bad_alloc();
  }
  ~Lz4() override { LZ4F_freeDecompressionContext(context_); }
  Step decode(std::string_view in, std::span<char> out) override {
    std::size_t taken = in.size();
    std::size_t made = out.size();
    const std::size_t status =
        LZ4F_decompress(context_, out.data(), &made, in.data(), &taken, nullptr);
    return {taken, made, status == 0, LZ4F_isError(status) != 0};
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

struct Codec {
  std::string_view name;
  std::string_view signature;
  /// Null for an archive that is known only to be refused, and not taken for text.
  std::unique_ptr<Member> (*start_member)(DecoderShare share);
};

template <class Kind>
std::unique_ptr<Member> start(DecoderShare share) {
  if constexpr (std::constructible_from<Kind, DecoderShare>) {
    return std::make_unique<Kind>(share);
  } else {
    return std::make_unique<Kind>();
  }
}

const Codec* codec_of(std::string_view bytes) {
  static constexpr auto codecs = std::to_array<Codec>({
      {"gzip", "\x1F\x8B\x08", start<Gzip>},
      {"zstd", "\x28\xB5\x2F\xFD", start<Zstd>},
      // pzstd starts with a frame to be skipped.
      {"zstd", "\x50\x2A\x4D\x18", start<Zstd>},
      {"xz", "\xFD\x37zXZ\0"sv, start<Xz>},
      {"lz4", "\x04\x22\x4D\x18", start<Lz4>},
      {"zip", "PK\x03\x04", nullptr},
      {"7z", "7z\xBC\xAF\x27\x1C", nullptr},
  });
  for (const Codec& codec : codecs) {
    if (bytes.starts_with(codec.signature)) return &codec;
  }
  // Text could start with these letters, so the mark of the first block or of the end must follow.
  static constexpr Codec bzip2{"bzip2", "BZh", start<Bzip2>};
  const bool is_bzip2 = bytes.size() >= signature_size && bytes.starts_with(bzip2.signature) &&
                        (bytes.substr(4, 6) == "1AY&SY" || bytes.substr(4, 3) == "\x17rE");
  return is_bzip2 ? &bzip2 : nullptr;
}

class Decompressor final : public ByteSource {
 public:
  Decompressor(std::unique_ptr<BufferedSource> source, DecoderShare share)
      : source_(std::move(source)),
        codec_(*codec_of(source_->peek(signature_size))),
        share_(share) {
    if (codec_.start_member == nullptr)
      fail(ErrorKind::unsupported, "a {} archive is not read: unpack it first", codec_.name);
  }

  std::size_t read(std::span<char> into) override {
    while (!damaged_) {
      if (!member_ && !start_member()) return 0;
      const std::string_view in = source_->peek(1);
      const Step step = member_->decode(in, into);
      source_->skip(step.taken);
      damaged_ = step.damaged;
      if (step.member_ended) member_.reset();
      if (step.made > 0) return step.made;
      if (in.empty() && member_ && !damaged_) {
        fail(ErrorKind::truncated, "the {} data is cut short", codec_.name);
      }
    }
    fail(ErrorKind::corrupt, "the {} data is damaged", codec_.name);
  }

 private:
  bool start_member() {
    // Tape archives and xz pad members with zeros.
    while (source_->peek(1).starts_with('\0')) source_->skip(1);
    if (source_->peek(1).empty()) return false;
    member_ = codec_.start_member(share_);
    return true;
  }

  std::unique_ptr<BufferedSource> source_;
  const Codec& codec_;
  DecoderShare share_;
  std::unique_ptr<Member> member_;
  bool damaged_ = false;
};

}  // namespace

bool is_compressed(std::string_view start) { return codec_of(start) != nullptr; }

std::unique_ptr<ByteSource> decompress(std::unique_ptr<BufferedSource> source, DecoderShare share) {
  return std::make_unique<Decompressor>(std::move(source), share);
}

}  // namespace finetooth
