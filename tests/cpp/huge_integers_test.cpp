#include "parquet/values/huge_integers.hpp"

#include <gtest/gtest.h>

#include <random>

#include "parquet/buffer.hpp"

namespace finetooth {
namespace {

/// Mostly bytes that carry, borrow or repeat a sign, in long runs.
std::string edgy_bytes(std::mt19937& random) {
  const std::size_t size = 17 + random() % (random() % 2 == 0 ? 3 : 112);
  std::string bytes;
  while (bytes.size() < size) {
    bytes.append(random() % 2 == 0 ? 1 : random() % 40,
                 "\x00\x00\xFF\x80\x7F\x01\xC0\x35"[random() % 8]);
  }
  return bytes.substr(0, size);
}

TEST(HugeIntegers, AgreeWithBigInts) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  HugeIntegers huge;
  for (int round = 0; round < 3000; ++round) {
    huge.clear();
    ColumnProfile expected, found;
    for (int i = 0; i < 4; ++i) {
      const std::string stored = edgy_bytes(random) + std::string(Buffer::padding, '?');
      const std::string_view bytes(stored.data(), stored.size() - Buffer::padding);
      const std::string_view trimmed = without_sign_padding(bytes);
      const BigInt value = BigInt::from_big_endian(bytes);
      ASSERT_EQ(BigInt::from_big_endian(trimmed), value);
      if (trimmed.size() <= sizeof(Int128)) continue;
      ASSERT_NE(BigInt::from_big_endian(trimmed.substr(1)), value);

      const std::uint32_t repeats = random() % 2 == 0 ? 1 : UINT32_MAX / 4;
      huge.add(trimmed, repeats);
      const int exponent = static_cast<int>(value.bit_width()) - 1;
      expected.merge({.min = value,
                      .max = value,
                      .sum = {value * repeats},
                      .magnitudes = {{value < 0 ? -1 : 1, exponent, repeats}}});
    }
    huge.add_to(found);
    ASSERT_EQ(found.min, expected.min);
    ASSERT_EQ(found.max, expected.max);
    ASSERT_EQ(found.sum, expected.sum);
    ASSERT_EQ(found.magnitudes, expected.magnitudes);
  }
}

}  // namespace
}  // namespace finetooth
