// Exact distinct counts. Values are scattered by hash into partitions small enough for the cache,
// and each partition is deduplicated at the end. Past the memory budget, partitions spill.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/runtime.hpp"
#include "base/spill_file.hpp"
#include "parquet/distinct/deduplicator.hpp"
#include "parquet/distinct/distinct_values.hpp"
#include "parquet/distinct/keys.hpp"
#include "parquet/distinct/slab_arena.hpp"
#include "parquet/limits.hpp"
#include "parquet/object_pool.hpp"

namespace finetooth {

/// What all the sets of one scan share.
struct DistinctResources {
  struct Scratch {
    Buffer entries, spilled_records, output;
    std::tuple<Deduplicator<WordKeys::Entry>, Deduplicator<BytesKeys::Entry>> deduplicators;
  };

  explicit DistinctResources(Runtime& runtime)
      : runtime(runtime), limits(runtime), slabs(limits.distinct_values) {}

  Runtime& runtime;
  ScanLimits limits;
  SlabPool slabs;
  ObjectPool<Scratch> scratch;
};

template <class Keys>
class KeySet {
 public:
  using Entry = Keys::Entry;

  explicit KeySet(DistinctResources& resources);

  /// Empties the set. `expected_bytes` of records only chooses the number of partitions.
  void reset(std::uint64_t expected_bytes);
  void add(std::span<const typename Keys::Key> keys);

  /// Counts the union of sets that were reset alike.
  static void count(std::span<const KeySet* const> sets, DistinctValues& into);

 private:
  using Scratch = DistinctResources::Scratch;
  using Sets = std::span<const KeySet* const>;
  using TakeUnique = std::function<void(std::span<const Entry>)>;

  /// The free part of a partition's last block.
  struct Cursor {
    char* next = nullptr;
    char* end = nullptr;
  };
  struct Spilled {
    std::uint64_t offset;
    std::size_t size;
  };
  struct Partition {
    /// Whole records. The last block's size is given by the cursor.
    std::vector<std::string_view> blocks;
    std::vector<Spilled> spilled;
    /// Of all blocks but the last.
    std::uint64_t closed_bytes = 0;
  };
  enum class Where { in_memory, anywhere };

  template <class Key>
  void scatter(std::span<const Key> keys);
  void start_block(std::size_t partition, std::size_t record_size);
  std::string_view block(std::size_t partition, std::size_t index) const;
  std::uint64_t bytes_in(std::size_t partition) const;
  void forget_blocks();

  /// Compacts or spills, if it is time to.
  void review();
  void compact(Scratch& scratch);
  void spill(Scratch& scratch);

  static std::uint64_t piece_limit(Sets sets);
  /// Deduplicates a partition in pieces of bounded size; repeats remain only between pieces.
  static void for_each_piece(Sets sets, std::size_t partition, Where where, Scratch& scratch,
                             const TakeUnique& take);
  static void count_partitions(Sets sets, std::size_t begin, std::size_t end, DistinctValues& into);

  DistinctResources& resources_;
  /// Hash bits that a parent set has used up.
  int skipped_bits_ = 0;
  int partition_bits_ = 0;
  std::size_t block_size_ = 0;
  std::vector<Cursor> cursors_;
  std::vector<Partition> partitions_;
  SlabArena arena_;
  std::uint64_t next_review_ = 0;
  std::uint64_t largest_record_ = 0;
  std::unique_ptr<SpillFile> spill_file_;
};

extern template class KeySet<WordKeys>;
extern template class KeySet<BytesKeys>;

}  // namespace finetooth
