#include "parquet/chunk_scanner.hpp"

#include <parquet/metadata.h>

#include "base/fail.hpp"
#include "parquet/false_statistics.hpp"
#include "parquet/pages/chunk_pages.hpp"
#include "parquet/pages/library_decoders.hpp"
#include "parquet/pages/plain_page.hpp"

namespace finetooth {

ChunkScanner::ChunkScanner(Runtime& runtime, const ScanLimits& limits, std::mutex& large_page_turn)
    : runtime_(runtime),
      limits_(limits),
      pages_(std::make_unique<ChunkPages>(limits, large_page_turn)) {}

ChunkScanner::~ChunkScanner() = default;

ColumnProfile ChunkScanner::scan(const Footer& footer, const LeafLayout& leaf,
                                 const ChunkPlan& plan, DistinctCounter& distinct) {
  Accumulator& accumulator = accumulator_for(leaf.form);
  accumulator.start(leaf.form, distinct);
  definitions_.reset(leaf.levels.not_null);
  repetitions_.reset(leaf.levels.repetition);
  try {
    read_pages(footer, leaf, plan, accumulator);
  } catch (...) {
    release_buffers();
    throw;
  }
  release_buffers();

  const std::uint64_t rows = plan.entries - repetitions_.at_least(1);
  if (rows != plan.rows) {
    fail(ErrorKind::corrupt, "its pages hold {} rows, but the footer says {}", rows, plan.rows);
  }
  ColumnProfile chunk = count_slots(leaf.levels);
  accumulator.finish(chunk);
  chunk.false_statistic = find_false_statistic(plan, leaf, chunk);
  shorten(chunk.min);
  shorten(chunk.max);
  return chunk;
}

ColumnProfile ChunkScanner::count_slots(const FieldLevels& levels) const {
  const std::uint64_t defined = definitions_.at_least(levels.not_null);
  const std::uint64_t continuations = repetitions_.at_least(levels.repetition + 1);
  if (continuations > defined) fail(ErrorKind::corrupt, "its levels continue a list that is null");
  return {.values = defined - continuations,
          .nulls = definitions_.at_least(levels.has_slot) - defined,
          .field = levels.field};
}

Accumulator& ChunkScanner::accumulator_for(StorageForm form) {
  if (is_real(form)) return reals_;
  if (is_bytes(form)) return bytes_;
  return integers_;
}

void ChunkScanner::read_pages(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan,
                              Accumulator& accumulator) {
  pages_->start(footer, leaf, plan);
  while (const std::optional<Page> page = pages_->next()) {
    runtime_.throw_if_cancelled();
    if (page->is_dictionary) {
      dictionary_.load(page->values, leaf.width, page->entries);
    } else {
      add_data_page(*page, footer, leaf, accumulator);
    }
  }
  dictionary_.flush(accumulator);
}

void ChunkScanner::add_data_page(const Page& page, const Footer& footer, const LeafLayout& leaf,
                                 Accumulator& accumulator) {
  using Encoding = parquet::Encoding;
  repetitions_.add(page.repetitions, page.entries);
  const std::uint32_t count = definitions_.add(page.definitions, page.entries);
  const std::string_view values = page.values;
  if (count == 0) return;
  const bool is_boolean = leaf.form == StorageForm::boolean;
  switch (page.encoding) {
    case Encoding::PLAIN:
      if (is_boolean) return add_plain_booleans(values, count, accumulator);
      return add_plain_values(values, leaf.width, count, accumulator);
    case Encoding::PLAIN_DICTIONARY:
    case Encoding::RLE_DICTIONARY:
      return dictionary_.add_indices(values, count, accumulator);
    default:
      if (is_boolean && page.encoding == Encoding::RLE) {
        return add_boolean_runs(values, count, accumulator);
      }
      const auto& column = *footer.metadata().schema()->Column(leaf.column);
      LibraryPage{column, page.encoding, values, count, pages_->memory(), decoded_, runtime_}
          .add_to(accumulator);
  }
}

void ChunkScanner::release_buffers() {
  dictionary_.clear(limits_.kept_page());
  decoded_.release_if_over(limits_.kept_page());
  pages_->finish();
}

}  // namespace finetooth
