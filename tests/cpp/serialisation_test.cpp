// Results with a valid checksum that no scan could have made.
#include "audit/serialisation.hpp"

#include <gtest/gtest.h>

#include "audit/sealed_archive.hpp"

namespace finetooth {
namespace {

bool is_read_back(const ValueType& type, const ColumnProfile& column) {
  const ScannedFile scanned{
      .profile = {.schema = std::make_shared<Schema>(Schema{{{"a", type}}}), .columns = {column}},
      .sketches = {Sketch()}};
  return deserialise(serialise(scanned, ""), "").has_value();
}

TEST(Serialisation, RefusesWhatAReportCouldNotShow) {
  const BigInt huge = BigInt::power_of_ten(40);
  EXPECT_TRUE(is_read_back({.kind = ValueKind::decimal, .scale = 30}, {.values = 1, .max = huge}));
  EXPECT_FALSE(is_read_back({.kind = ValueKind::timestamp, .scale = 30}, {}));
  EXPECT_FALSE(is_read_back({.kind = ValueKind::date}, {.values = 1, .max = huge}));
  EXPECT_FALSE(is_read_back({.kind = ValueKind::real}, {.sum = {1, 2'000'000'000}}));
}

TEST(Serialisation, RefusesALengthOrBoolThatCannotBe) {
  EXPECT_EQ(from_sealed_bytes<bool>(to_sealed_bytes(std::uint8_t{1}, {}), {}), true);
  EXPECT_EQ(from_sealed_bytes<bool>(to_sealed_bytes(std::uint8_t{3}, {}), {}), std::nullopt);
  EXPECT_FALSE(from_sealed_bytes<std::string>(to_sealed_bytes(std::uint64_t{1} << 50, {}), {}));
}

}  // namespace
}  // namespace finetooth
