#include "parquet/parquet_file.hpp"

#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <parquet/metadata.h>

#include "base/fail.hpp"
#include "base/report_mark.hpp"
#include "parquet/column_selection.hpp"
#include "parquet/library_errors.hpp"

namespace finetooth {
namespace {

void add_within_limit(std::uint64_t& total, std::uint64_t count) {
  total += count;
  if (total > ScanLimits::most_values_per_column) {
    fail(ErrorKind::corrupt, "it claims {} values; the limit is 2^48", total);
  }
}

}  // namespace

ParquetFile::ParquetFile(InputFile& file, std::uint64_t size,
                         const std::vector<std::string>& column_names, const ScanLimits& limits)
    : footer_(file, size, limits) {
  const parquet::FileMetaData& metadata = footer_.metadata();
  ColumnLayout layout = layout_of(*metadata.schema(), limits.largest_footer);
  outline_.schema = std::make_shared<const Schema>(std::move(layout.schema));
  outline_.writer = metadata.created_by().substr(0, ScanLimits::longest_writer_name);
  outline_.row_groups = metadata.num_row_groups();
  choose_columns(std::move(layout.leaves), spelled_as_in(outline_.schema->fields, column_names));
  for (int index = 0; index < metadata.num_row_groups(); ++index) plan_row_group(index);
}

void ParquetFile::choose_columns(std::vector<LeafLayout> leaves,
                                 const std::vector<std::string>& names) {
  const std::vector<Field>& fields = outline_.schema->fields;
  std::vector<bool> counted(fields.size());
  for (LeafLayout& leaf : leaves) {
    if (!names.empty() && !any_names_column(names, fields[leaf.levels.field].name)) continue;
    std::erase_if(leaf.containers, [&](const FieldLevels& outer) { return counted[outer.field]; });
    for (const FieldLevels& outer : leaf.containers) counted[outer.field] = true;
    columns_.push_back({std::move(leaf)});
  }
}

void ParquetFile::plan_row_group(int index) {
  const ColumnPlan* current = nullptr;
  try {
    const auto group = footer_.metadata().RowGroup(index);
    if (group->num_rows() < 0) fail(ErrorKind::corrupt, "it has a negative row count");
    if (group->num_columns() != footer_.metadata().num_columns()) {
      fail(ErrorKind::corrupt, "it has {} columns, but the schema has {}", group->num_columns(),
           footer_.metadata().num_columns());
    }
    add_within_limit(outline_.rows, group->num_rows());
    for (ColumnPlan& column : columns_) {
      current = &column;
      column.chunks.push_back(plan_chunk(footer_, *group, index, column.leaf));
      add_within_limit(column.entries, column.chunks.back().entries);
    }
  } catch (...) {
    rethrow_at(current != nullptr ? place_of(current->leaf, index)
                                  : fmt::format("row group {}", index));
  }
}

bool ParquetFile::is_report() const {
  const auto& pairs = footer_.metadata().key_value_metadata();
  return pairs && pairs->Contains(report_mark_key);
}

std::vector<ByteRange> ParquetFile::ranges() const {
  std::vector<ByteRange> ranges;
  const auto add = [&](ByteRange range) {
    if (range.size > 0 && footer_.already_read(range).empty()) ranges.push_back(range);
  };
  add(Footer::leading_magic);
  for (const ColumnPlan& column : columns_) {
    for (const ChunkPlan& chunk : column.chunks) add(chunk.bytes);
  }
  return ranges;
}

std::string ParquetFile::place_of(const LeafLayout& leaf, int row_group) const {
  return fmt::format("column {}, row group {}", outline_.schema->fields[leaf.levels.field].name,
                     row_group);
}

}  // namespace finetooth
