#include <simdutf.h>
#include <unicode/ucnv.h>

#include <array>

#include "base/fail.hpp"
#include "text/decode.hpp"

namespace finetooth {
namespace {

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (U_FAILURE(status)) {
    fail(ErrorKind::usage, "unknown --encoding {}; examples are latin1, cp1252 and utf-16le",
         encoding);
  }
  return converter;
}

class Transcoder final : public ByteSource {
 public:
  Transcoder(std::unique_ptr<BufferedSource> source, const std::string& encoding)
      : source_(std::move(source)),
        converter_(open_converter(encoding)),
        is_in_units_(encoding == "UTF-16LE") {}

  std::size_t read(std::span<char> into) override {
    while (unread_.empty() && !ended_) convert_more();
    const std::size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    return count;
  }

  bool is_idle() override { return unread_.empty() && source_->is_idle(); }

 private:
  /// Adds UTF-16 to the units held, and returns how many there then are.
  std::size_t read_units() {
    const std::string_view in = source_->peek(2);
    if (is_in_units_ && in.size() >= 2) {
      const std::size_t count = std::min(in.size() / 2, units_.size() - units_held_);
      std::memcpy(units_.data() + units_held_, in.data(), 2 * count);
      source_->skip(2 * count);
      return units_held_ + count;
    }
    const char* const first = in.empty() ? "" : in.data();
    const char* next = first;
    char16_t* end = units_.data() + units_held_;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.getAlias(), &end, units_.data() + units_.size(), &next,
                   first + in.size(), nullptr, static_cast<UBool>(in.empty()), &status);
    source_->skip(next - first);
    if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) {
      fail(ErrorKind::corrupt, "cannot decode: {}", u_errorName(status));
    }
    ended_ = in.empty();
    return end - units_.data();
  }

  /// ICU knows every encoding, but simdutf is several times faster from UTF-16 to UTF-8.
  void convert_more() {
    const std::size_t count = read_units();
    const std::size_t whole = ended_ ? count : simdutf::trim_partial_utf16(units_.data(), count);
    unread_ = {text_.data(),
               simdutf::convert_utf16_to_utf8_with_replacement(units_.data(), whole, text_.data())};
    units_held_ = count - whole;
    if (units_held_ > 0) units_.front() = units_[whole];
  }

  static constexpr std::size_t units_at_once = 16 << 10;

  std::unique_ptr<BufferedSource> source_;
  icu::LocalUConverterPointer converter_;
  bool is_in_units_;
  std::array<char16_t, units_at_once> units_;
  /// The first half of a pair, whose second has yet to come.
  std::size_t units_held_ = 0;
  std::array<char, 3 * units_at_once> text_;
  std::string_view unread_;
  bool ended_ = false;
};

}  // namespace

std::string encoding_of(std::string_view start, const std::string& asked) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      start.empty() ? nullptr
                    : ucnv_detectUnicodeSignature(start.data(), start.size(), nullptr, &status);
  std::string name = marked != nullptr ? marked : "";
  // ICU also knows the marks of UTF-7 and the like, which ordinary text can start with.
  if (name != "UTF-8" && !name.starts_with("UTF-16") && !name.starts_with("UTF-32")) {
    name = asked.empty() ? "UTF-8" : ucnv_getName(open_converter(asked).getAlias(), &status);
  }
  return name == "UTF-8" ? "" : name;
}

std::unique_ptr<ByteSource> transcode(std::unique_ptr<BufferedSource> source,
                                      const std::string& encoding) {
  return std::make_unique<Transcoder>(std::move(source), encoding);
}

}  // namespace finetooth
