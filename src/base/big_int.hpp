#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace finetooth {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

/// An integer of any size, in 16 bytes while it fits 64 bits. Keeps Boost out of our headers.
class BigInt {
 public:
  BigInt();
  BigInt(Int128 value);
  BigInt(const BigInt& other);
  BigInt(BigInt&& other) noexcept;
  BigInt& operator=(const BigInt& other);
  BigInt& operator=(BigInt&& other) noexcept;
  ~BigInt();

  /// From two's complement, most significant byte first.
  static BigInt from_big_endian(std::string_view bytes);
  static BigInt from_string(const std::string& digits);
  static BigInt power_of_ten(unsigned exponent);

  std::optional<std::int64_t> to_int64() const {
    return wide_ ? std::nullopt : std::optional(narrow_);
  }
  std::string to_string() const;

  /// this * 2^exponent / divisor, rounded once to the nearest double. The divisor is positive.
  double to_double(int exponent = 0, const BigInt& divisor = 1) const;

  /// Of the magnitude; 0 for zero.
  unsigned bit_width() const;

  /// The quotient rounded down, and the remainder. The divisor is positive.
  std::pair<BigInt, std::int64_t> floor_divide(std::int64_t divisor) const;

  BigInt& operator+=(const BigInt& other);
  BigInt operator*(const BigInt& other) const;
  BigInt operator<<(unsigned bits) const;
  std::strong_ordering operator<=>(const BigInt& other) const;
  bool operator==(const BigInt& other) const { return std::is_eq(*this <=> other); }

 private:
  struct Wide;
  explicit BigInt(Wide value);
  Wide widened() const;

  std::int64_t narrow_ = 0;
  /// Set only for a value beyond 64 bits.
  std::unique_ptr<Wide> wide_;
};

}  // namespace finetooth
