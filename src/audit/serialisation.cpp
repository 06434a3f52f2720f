#include "audit/serialisation.hpp"

#include <cereal/types/variant.hpp>

#include <algorithm>

#include "audit/packed_sketch.hpp"
#include "audit/sealed_archive.hpp"
#include "parquet/limits.hpp"

namespace finetooth {

using Writer = cereal::PortableBinaryOutputArchive;
using Reader = CheckedReader;

// cereal looks for these in the namespace of their types. Each names all members of its type in a
// structured binding, so that a new member cannot be forgotten: add it, and raise profile_version.

void save(Writer& out, const BigInt& number) {
  const auto narrow = number.to_int64();
  out(narrow.has_value());
  narrow ? out(*narrow) : out(number.to_string());
}

void load(Reader& in, BigInt& number) {
  bool is_narrow = false;
  std::int64_t narrow = 0;
  std::string digits;
  in(is_narrow);
  is_narrow ? in(narrow) : in(digits);
  number = is_narrow ? BigInt(narrow) : BigInt::from_string(digits);
}

void save(Writer& out, const MagnitudeBucket& bucket) {
  out(static_cast<std::int8_t>(bucket.sign()), static_cast<std::int16_t>(bucket.exponent()),
      bucket.count());
}

void load(Reader& in, MagnitudeBucket& bucket) {
  std::int8_t sign = 0;
  std::int16_t exponent = 0;
  std::uint64_t count = 0;
  in(sign, exponent, count);
  bucket = {sign, exponent, count};
}

void save(Writer& out, const Sketch& sketch) {
  const auto [hashes, low_bits, indices, ranks] = PackedSketch::of(sketch);
  out(hashes, low_bits, indices, ranks);
}

void load(Reader& in, Sketch& sketch) {
  PackedSketch packed;
  in(packed.hashes, packed.low_bits, packed.indices, packed.ranks);
  sketch = std::move(packed).unpack();
}

namespace {

/// A pointer whose target is stored in place, or is absent.
template <class Value>
void transfer(Writer& out, const std::shared_ptr<const Value>& pointer) {
  out(pointer != nullptr);
  if (pointer) out(*pointer);
}

template <class Value>
void transfer(Reader& in, std::shared_ptr<const Value>& pointer) {
  bool is_set = false;
  in(is_set);
  if (!is_set) return;
  Value value{};
  in(value);
  pointer = std::make_shared<const Value>(std::move(value));
}

}  // namespace

template <class Archive>
void serialize(Archive& archive, Field& field) {
  auto& [name, type] = field;
  auto& [kind, type_name, precision, scale, is_unsigned, utc] = type;
  archive(name, kind, type_name, precision, scale, is_unsigned, utc);
}

template <class Archive>
void serialize(Archive& archive, Schema& schema) {
  auto& [fields] = schema;
  archive(fields);
}

template <class Archive>
void serialize(Archive& archive, FalseStatistic& statistic) {
  auto& [which, row_group, claimed, actual] = statistic;
  archive(which, row_group, claimed, actual);
}

template <class Archive>
void serialize(Archive& archive, ColumnProfile& column) {
  auto& [values, nulls, nans, positive_infinities, negative_infinities, invalid_utf8, min, max, sum,
         magnitudes, false_statistic, distinct, fingerprint, field] = column;
  archive(values, nulls, nans, positive_infinities, negative_infinities, invalid_utf8, min, max,
          sum.mantissa, sum.exponent, magnitudes, distinct, fingerprint, field);
  transfer(archive, false_statistic);
}

template <class Archive>
void serialize(Archive& archive, FileFailure& failure) {
  auto& [kind, message] = failure;
  archive(kind, message);
}

template <class Archive>
void serialize(Archive& archive, ScannedFile& scanned) {
  auto& [failure, profile, sketches, is_report] = scanned;
  auto& [rows, row_groups, writer, schema, columns] = profile;
  transfer(archive, failure);
  transfer(archive, schema);
  archive(rows, row_groups, writer, columns, sketches, is_report);
}

namespace {

// The checksum shows damage, but a cache may come from anywhere: these are what reports rely on.

bool is_time(const ValueType& type) {
  return type.kind >= ValueKind::date && type.kind <= ValueKind::timestamp;
}

bool is_sound(const ValueType& type) {
  return type.kind <= ValueKind::map && type.scale >= 0 &&
         type.scale <= (is_time(type) ? 9 : ScanLimits::most_decimal_digits);
}

bool is_sound(const StoredValue& value, const ValueType& type) {
  const auto* integer = std::get_if<BigInt>(&value);
  if (integer == nullptr || !is_time(type) || integer->to_int64()) return true;
  // Only INT96 is wider than 64 bits.
  return type.kind == ValueKind::timestamp && type.scale == 9 && integer->bit_width() <= 80;
}

bool is_sound(const ColumnProfile& column, const Schema& schema) {
  if (column.field >= schema.fields.size()) return false;
  const ValueType& type = schema.fields[column.field].type;
  const FalseStatistic* statistic = column.false_statistic.get();
  constexpr int beyond_doubles = 1200;
  return std::max(column.values, column.nulls) <= ScanLimits::most_values_per_column &&
         column.nans <= column.values && column.sum.exponent > -beyond_doubles &&
         column.sum.exponent < beyond_doubles && is_sound(column.min, type) &&
         is_sound(column.max, type) &&
         (statistic == nullptr ||
          (statistic->which <= FalseStatistic::Which::null_count &&
           is_sound(statistic->claimed, type) && is_sound(statistic->actual, type)));
}

bool is_sound(const ScannedFile& scanned) {
  const FileProfile& profile = scanned.profile;
  if (scanned.failure) {
    const ErrorKind kind = scanned.failure->kind;
    return kind >= ErrorKind::empty && kind < ErrorKind::usage && profile.columns.empty();
  }
  return profile.schema && scanned.sketches.size() == profile.columns.size() &&
         std::ranges::all_of(profile.schema->fields,
                             [](const Field& field) { return is_sound(field.type); }) &&
         std::ranges::all_of(profile.columns, [&](const ColumnProfile& column) {
           return is_sound(column, *profile.schema);
         });
}

}  // namespace

std::string serialise(const ScannedFile& scanned, std::string_view context) {
  return to_sealed_bytes(scanned, {context, profile_version});
}

std::optional<ScannedFile> deserialise(std::string_view bytes, std::string_view context) {
  auto scanned = from_sealed_bytes<ScannedFile>(bytes, {context, profile_version});
  return scanned && is_sound(*scanned) ? std::move(scanned) : std::nullopt;
}

}  // namespace finetooth
