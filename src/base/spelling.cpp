#include "base/spelling.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "base/fail.hpp"

namespace finetooth {

bool is_all_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string composed(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  const icu::Normalizer2* const form = icu::Normalizer2::getNFCInstance(status);
  if (form != nullptr) form->normalizeUTF8(0, text, sink, nullptr, status);
  if (U_FAILURE(status)) fail(ErrorKind::system, "cannot normalise text: {}", u_errorName(status));
  return result;
}

}  // namespace finetooth
