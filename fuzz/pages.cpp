// An input that ends in PAR1 is a Parquet file, held against libparquet's own reader. Any other is
// a page of runs, held against a decoder that goes bit by bit.
#include <parquet/column_scanner.h>
#include <parquet/file_reader.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "harness.hpp"
#include "parquet/arrow_input.hpp"
#include "parquet/pages/run_counts.hpp"
#include "parquet/profiler.hpp"
#include "parquet/row_digest.hpp"

namespace finetooth {
namespace {

using Counts = std::vector<std::uint32_t>;

std::optional<Counts> count_naively(std::string_view bytes, int bit_width, std::uint64_t count,
                                    Counts counts) {
  std::size_t at = 0;
  const auto take_bits = [&](int width) {
    std::uint64_t number = 0;
    for (int bit = 0; bit < width; ++bit, ++at) {
      if (at / 8 < bytes.size() && (bytes[at / 8] >> at % 8 & 1) != 0) number |= 1ULL << bit;
    }
    return number;
  };
  while (count > 0) {
    std::uint32_t header = 0;
    for (int shift = 0, goes_on = 1; goes_on != 0; shift += 7) {
      if (shift > 32) return std::nullopt;
      header |= take_bits(7) << shift;
      goes_on = static_cast<int>(take_bits(1));
    }
    const bool is_packed = header % 2 == 1;
    const auto length = std::min(std::uint64_t{header / 2} * (is_packed ? 8 : 1), count);
    const std::uint64_t repeated = is_packed ? 0 : take_bits((bit_width + 7) / 8 * 8);
    for (std::uint64_t i = 0; i < (is_packed ? length : 1); ++i) {
      const std::uint64_t number = is_packed ? take_bits(bit_width) : repeated;
      counts[std::min(number, counts.size() - 1)] += is_packed ? 1 : length;
    }
    if (length == 0 || at > 8 * bytes.size()) return std::nullopt;
    count -= length;
  }
  return counts;
}

/// The bit width, the number of counts, two bytes for the number of values, and then the page.
void fuzz_runs(std::string_view input) {
  if (input.size() < 4) return;
  const int bit_width = load<std::uint8_t>(input.data()) % 33;
  Counts counts(load<std::uint8_t>(&input[1]) + 1);
  const std::uint32_t count = load<std::uint16_t>(&input[2]) % 8192;
  const Padded page(input.substr(4), Buffer::padding, '\xFF');
  const std::optional<Counts> expected = count_naively(page.view(), bit_width, count, counts);
  try {
    count_runs(page.view(), bit_width, count, counts);
    check(counts == expected);
  } catch (const Error&) {
    check(!expected);
  }
}

template <class Type>
auto values_in(parquet::ParquetFileReader& reader, int column) {
  constexpr bool is_text = std::is_same_v<Type, parquet::ByteArrayType>;
  std::vector<std::conditional_t<is_text, std::string, typename Type::c_type>> values;
  for (int group = 0; group < reader.metadata()->num_row_groups(); ++group) {
    parquet::TypedScanner<Type> scanner(reader.RowGroup(group)->Column(column));
    typename Type::c_type value{};
    for (bool is_null = false; scanner.NextValue(&value, &is_null);) {
      if (is_null) continue;
      if constexpr (is_text) {
        values.push_back(parquet::ByteArrayToString(value));
      } else {
        values.push_back(value);
      }
    }
  }
  return values;
}

template <class Value>
void check_values(std::vector<Value> values, const ColumnProfile& column) {
  check(column.values == values.size());
  if constexpr (std::is_floating_point_v<Value>) {
    check(column.nans == std::erase_if(values, [](Value value) { return std::isnan(value); }));
  } else if constexpr (std::is_integral_v<Value>) {
    BigInt sum;
    for (const Value value : values) sum += BigInt(value);
    check(column.sum.mantissa == sum);
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  check(column.distinct == values.size() + (column.nans > 0));
  if (values.empty()) return;
  StoredValue min = values.front(), max = values.back();
  shorten(min);
  shorten(max);
  check(column.min == min && column.max == max);
}

void check_column(parquet::ParquetFileReader& reader, const LeafLayout& leaf,
                  const ColumnProfile& column) {
  using enum StorageForm;
  const int index = leaf.column;
  if (leaf.form == int32) check_values(values_in<parquet::Int32Type>(reader, index), column);
  if (leaf.form == int64) check_values(values_in<parquet::Int64Type>(reader, index), column);
  if (leaf.form == float32) check_values(values_in<parquet::FloatType>(reader, index), column);
  if (leaf.form == float64) check_values(values_in<parquet::DoubleType>(reader, index), column);
  if (is_bytes(leaf.form) && leaf.width == 0) {
    check_values(values_in<parquet::ByteArrayType>(reader, index), column);
  }
}

void fuzz_file(std::string_view input) {
  // Kept, as in a scan, so that whatever a bad file leaves behind meets the next one.
  static Profiler profiler(fuzz_runtime());
  MemoryFile bytes(input);
  const ParquetFile file(bytes, input.size(), {}, profiler.limits());
  // A few bytes can hold billions of values, which take their time.
  constexpr std::uint64_t most_values = 20'000;
  if (file.outline().rows > most_values) return;
  for (const ColumnPlan& plan : file.columns()) {
    if (plan.entries > most_values) return;
  }
  std::atomic<std::uint64_t> bytes_reported = 0;
  const FileProfile profile = profiler.profile(file, bytes_reported).profile;
  digest_rows(bytes, input.size(), fuzz_runtime());

  // That has shown that libparquet reads the file too.
  const auto reader =
      parquet::ParquetFileReader::Open(std::make_shared<ArrowInput>(bytes, input.size()));
  for (const ColumnPlan& plan : file.columns()) {
    try {
      check_column(
          *reader, plan.leaf,
          *std::ranges::find(profile.columns, plan.leaf.levels.field, &ColumnProfile::field));
    } catch (const parquet::ParquetException&) {
      // It is stricter in places, and then has no answer to compare.
      continue;
    }
  }
}

}  // namespace

void fuzz(std::string_view input) { input.ends_with("PAR1") ? fuzz_file(input) : fuzz_runs(input); }

}  // namespace finetooth
