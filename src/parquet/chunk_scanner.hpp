#pragma once

#include <memory>
#include <mutex>

#include "parquet/chunk_plan.hpp"
#include "parquet/distinct/distinct_counter.hpp"
#include "parquet/pages/dictionary.hpp"
#include "parquet/pages/level_counts.hpp"
#include "parquet/values/bytes_accumulator.hpp"
#include "parquet/values/integer_accumulator.hpp"
#include "parquet/values/real_accumulator.hpp"

namespace finetooth {

class ChunkPages;
struct Page;

/// Turns column chunks into profiles, on one thread, with buffers that it keeps between them.
class ChunkScanner {
 public:
  ChunkScanner(Runtime& runtime, const ScanLimits& limits, std::mutex& large_page_turn);
  ~ChunkScanner();

  /// Everything but the distinct count, whose values go to `distinct`.
  ColumnProfile scan(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan,
                     DistinctCounter& distinct);

  /// Of the chunk just scanned: the values and nulls of its leaf, or of a container around it.
  ColumnProfile count_slots(const FieldLevels& levels) const;

 private:
  Accumulator& accumulator_for(StorageForm form);
  void read_pages(const Footer& footer, const LeafLayout& leaf, const ChunkPlan& plan,
                  Accumulator& accumulator);
  void add_data_page(const Page& page, const Footer& footer, const LeafLayout& leaf,
                     Accumulator& accumulator);
  void release_buffers();

  Runtime& runtime_;
  const ScanLimits& limits_;
  std::unique_ptr<ChunkPages> pages_;
  LevelCounts definitions_, repetitions_;
  Dictionary dictionary_;
  Buffer decoded_;
  IntegerAccumulator integers_;
  RealAccumulator reals_;
  BytesAccumulator bytes_;
};

}  // namespace finetooth
