#include "parquet/row_digest.hpp"

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <xxhash.h>

#include <bit>
#include <cmath>

#include "base/big_int.hpp"
#include "base/fail.hpp"
#include "parquet/arrow_input.hpp"
#include "parquet/column_layout.hpp"
#include "parquet/library_errors.hpp"
#include "parquet/limits.hpp"

namespace finetooth {
namespace {

constexpr std::int64_t batch_size = 4096;

std::uint64_t combine(std::uint64_t hash, std::uint64_t word) {
  return XXH3_64bits_withSeed(&word, sizeof word, hash);
}

/// A decimal gives the same word whether it is stored as an integer or as bytes.
std::uint64_t word_of_bytes(const std::uint8_t* bytes, std::size_t size, bool is_decimal) {
  if (!is_decimal) return XXH3_64bits(bytes, size);
  const BigInt number = BigInt::from_big_endian({reinterpret_cast<const char*>(bytes), size});
  if (const auto narrow = number.to_int64()) return *narrow;
  const std::string digits = number.to_string();
  return XXH3_64bits(digits.data(), digits.size());
}

template <class Value>
std::uint64_t word_of(const Value& value, const parquet::ColumnDescriptor& column,
                      bool is_decimal) {
  if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
    return word_of_bytes(value.ptr, value.len, is_decimal);
  } else if constexpr (std::is_same_v<Value, parquet::FixedLenByteArray>) {
    return word_of_bytes(value.ptr, column.type_length(), is_decimal);
  } else if constexpr (std::is_same_v<Value, parquet::Int96>) {
    return XXH3_64bits(&value, sizeof value);
  } else if constexpr (std::is_floating_point_v<Value>) {
    return std::isnan(value) ? UINT64_MAX : std::bit_cast<std::uint64_t>(value + 0.0);
  } else {
    return static_cast<std::int64_t>(value);
  }
}

/// For each definition level, how many of the leaf's nodes are absent. Unlike the level itself,
/// that does not depend on which of them are required.
std::vector<std::uint64_t> absent_nodes(const parquet::ColumnDescriptor& column) {
  std::vector<std::uint64_t> absent(column.max_definition_level() + 1);
  std::size_t level = column.max_definition_level(), depth = 0;
  for (const auto* node = column.schema_node().get(); node->parent() != nullptr;
       node = node->parent()) {
    ++depth;
    // In a damaged footer, a node can be none of the three, and then has no level.
    if (node->is_optional() || node->is_repeated()) absent[--level] = depth;
  }
  return absent;
}

/// Folds one column into the hashes of the rows from `first_row` on.
template <class Type>
void add_column(parquet::ColumnReader& untyped, std::int64_t first_row,
                std::span<std::uint64_t> rows, Runtime& runtime) {
  auto& reader = static_cast<parquet::TypedColumnReader<Type>&>(untyped);
  const parquet::ColumnDescriptor& column = *reader.descr();
  const bool is_decimal = column.logical_type()->is_decimal();
  const std::vector<std::uint64_t> absent = absent_nodes(column);
  std::vector<std::int16_t> definitions(batch_size), repetitions(batch_size);
  const auto values = std::make_unique<typename Type::c_type[]>(batch_size);
  for (std::int64_t row = -first_row - 1; row < std::ssize(rows) && reader.HasNext();) {
    runtime.throw_if_cancelled();
    std::int64_t value_count = 0;
    const std::int64_t entries = reader.ReadBatch(batch_size, definitions.data(),
                                                  repetitions.data(), values.get(), &value_count);
    if (entries == 0) fail(ErrorKind::corrupt, "a page ends early");
    for (std::int64_t entry = 0, next = 0; entry < entries; ++entry) {
      row += repetitions[entry] == 0;
      const std::uint64_t missing = absent.at(definitions[entry]);
      const auto* value = missing == 0 ? &values[next++] : nullptr;
      if (row < 0 || row >= std::ssize(rows)) continue;
      rows[row] = combine(rows[row] + (missing << 16) + repetitions[entry],
                          value != nullptr ? word_of(*value, column, is_decimal) : 0);
    }
  }
}

auto adder_for(parquet::Type::type type) {
  switch (type) {
    case parquet::Type::BOOLEAN:
      return add_column<parquet::BooleanType>;
    case parquet::Type::INT32:
      return add_column<parquet::Int32Type>;
    case parquet::Type::INT64:
      return add_column<parquet::Int64Type>;
    case parquet::Type::INT96:
      return add_column<parquet::Int96Type>;
    case parquet::Type::FLOAT:
      return add_column<parquet::FloatType>;
    case parquet::Type::DOUBLE:
      return add_column<parquet::DoubleType>;
    case parquet::Type::BYTE_ARRAY:
      return add_column<parquet::ByteArrayType>;
    default:
      return add_column<parquet::FLBAType>;
  }
}

}  // namespace

RowDigest digest_rows(InputFile& file, std::uint64_t size, Runtime& runtime) try {
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  properties.set_buffer_size(ScanLimits::mebibyte);
  const auto reader =
      parquet::ParquetFileReader::Open(std::make_shared<ArrowInput>(file, size), properties);
  ColumnLayout layout =
      layout_of(*reader->metadata()->schema(), ScanLimits(runtime).largest_footer);
  std::ranges::sort(layout.leaves, {}, [&](const LeafLayout& leaf) -> const std::string& {
    return layout.schema.fields[leaf.levels.field].name;
  });

  // A row group with more rows than this is read in several passes.
  const std::int64_t most_rows = ScanLimits(runtime).thread_memory / 4 / sizeof(std::uint64_t);
  RowDigest digest{};
  std::vector<std::uint64_t> rows;
  for (int index = 0; index < reader->metadata()->num_row_groups(); ++index) {
    const auto group = reader->RowGroup(index);
    const std::int64_t row_count = group->metadata()->num_rows();
    for (std::int64_t first = 0; first < row_count; first += most_rows) {
      rows.assign(std::min(most_rows, row_count - first), 0);
      for (const LeafLayout& leaf : layout.leaves) {
        const auto column = group->Column(leaf.column);
        adder_for(column->type())(*column, first, rows, runtime);
      }
      for (const std::uint64_t row : rows) digest = {digest[0] + row, digest[1] + combine(row, 0)};
    }
  }
  file.check_unchanged();
  return digest;
} catch (...) {
  rethrow_at("reading it again");
}

}  // namespace finetooth
