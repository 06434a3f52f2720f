// The input is a file's stored result. It is given a valid checksum, which would otherwise turn
// away every change before the decoder saw it.
#include <algorithm>
#include <random>

#include "audit/metrics.hpp"
#include "audit/packed_sketch.hpp"
#include "audit/sealed_archive.hpp"
#include "audit/serialisation.hpp"
#include "base/byte_buffer.hpp"
#include "harness.hpp"

namespace finetooth {
namespace {

std::string with_checksum(std::string_view content) {
  return std::string(content) + Seal{"", profile_version}.checksum_of(content);
}

Sketch random_sketch(std::size_t values, std::uint64_t seed) {
  std::vector<std::uint64_t> hashes(values);
  std::ranges::generate(hashes, std::mt19937_64(seed));
  Sketch sketch;
  sketch.add(hashes);
  return sketch;
}

/// Made here and not by the seed script, so that it is always in the current format.
std::string example(unsigned seed) {
  const std::vector<std::pair<ValueType, StoredValue>> kinds = {
      {{ValueKind::integer, "int64", 64}, BigInt(-7)},
      {{ValueKind::decimal, "decimal(38,2)", 38, 2}, BigInt::power_of_ten(30)},
      {{ValueKind::real, "float64", 64}, 0.5},
      {{ValueKind::date, "date"}, BigInt(20'000)},
      {{ValueKind::timestamp, "timestamp[ns]", 0, 9}, BigInt::power_of_ten(20)},
      {{ValueKind::string, "string"}, "text"}};
  const auto& [type, value] = kinds[seed % kinds.size()];
  const ColumnProfile column{
      .values = 3,
      .nulls = 1,
      .min = value,
      .max = value,
      .sum = {type.is_number() ? 5 : 0},
      .magnitudes = {{-1, 2, 1}, {1, 3, 2}},
      .false_statistic = std::make_shared<FalseStatistic>(FalseStatistic{.actual = value})};
  ScannedFile scanned{
      .profile = {4, 1, "writer", std::make_shared<Schema>(Schema{{{"a", type}}}), {column}},
      .sketches = {random_sketch(seed % 5 == 0 ? 1100 : 3, seed)}};
  if (seed % 7 == 0) scanned = {std::make_shared<FileFailure>(ErrorKind::corrupt, "why")};
  const std::string bytes = serialise(scanned, "");
  const std::string content = bytes.substr(0, bytes.size() - sizeof(XXH64_canonical_t));
  check(with_checksum(content) == bytes && deserialise(bytes, "").has_value());
  return content;
}

/// What a report does with a result.
void use(const ScannedFile& scanned) {
  if (scanned.failure) check(!scanned.failure->text().empty());
  for (const ColumnProfile& column : scanned.profile.columns) {
    const ValueType& type = scanned.profile.field_of(column).type;
    ColumnProfile total{.sum = {1}};
    total.merge(column);
    total.merge(column);
    for (const Metric metric : all_metrics) {
      metric_of(metric, column, type);
      metric_of(metric, total, type);
    }
    if (!column.false_statistic) continue;
    cell_of(column.false_statistic->claimed, type);
    cell_of(column.false_statistic->actual, type);
  }
  for (const Sketch& sketch : scanned.sketches) {
    Sketch total;
    total.merge(sketch);
    check(total.estimate() == sketch.estimate());
  }
}

/// Each form of packing, by the number of values: a list, sparse registers or dense ones.
void check_packing(std::uint64_t seed) {
  const Sketch sketch = random_sketch(seed % 1000 * (seed % 23), seed);
  const Sketch unpacked = PackedSketch::of(sketch).unpack();
  check(std::ranges::equal(unpacked.registers(), sketch.registers()));
  check(unpacked.estimate() == sketch.estimate());
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.size() == sizeof(std::uint64_t)) return check_packing(take_raw<std::uint64_t>(input));
  const std::optional<ScannedFile> scanned = deserialise(with_checksum(input), "");
  if (!scanned) return;
  use(*scanned);
  const std::string bytes = serialise(*scanned, "");
  const std::optional<ScannedFile> again = deserialise(bytes, "");
  check(again && serialise(*again, "") == bytes);
}

}  // namespace finetooth

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(char* data,
                                                                              std::size_t size,
                                                                              std::size_t most,
                                                                              unsigned seed) {
  if (seed % 101 == 0) return finetooth::example(seed).copy(data, most);
  return LLVMFuzzerMutate(data, size, most);
}
// NOLINTEND(readability-identifier-naming)
