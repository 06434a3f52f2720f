#include "parquet/distinct/key_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

namespace finetooth {
namespace {

/// Large blocks are read back faster, but each partition has one open.
constexpr std::size_t small_block = 4 << 10, large_block = 16 << 10;
constexpr std::size_t cache_line = 64;
/// With its table, a partition of this size stays in the second-level cache.
constexpr std::uint64_t ideal_partition_bytes = 192 << 10;
/// Scattering to more places than this costs more than larger partitions do.
constexpr int most_partition_bits = 10;
/// A set is searched for repeats at this size, and then each time that it has doubled.
constexpr std::uint64_t first_review = 32 << 20;
/// Values that still share a partition here have one hash, and no split would part them.
constexpr int deepest_split_bits = 50;

void add_hashes(std::span<const std::uint64_t> hashes, DistinctValues& into) { into.add(hashes); }

void add_hashes(std::span<const BytesKeys::Entry> entries, DistinctValues& into) {
  std::array<std::uint64_t, 1024> hashes;
  for (std::size_t first = 0; first < entries.size(); first += hashes.size()) {
    const std::size_t count = std::min(hashes.size(), entries.size() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[i] = entries[first + i].hash;
    into.add({hashes.data(), count});
  }
}

template <class Keys>
std::uint64_t size_of_records(std::span<const typename Keys::Entry> entries) {
  return std::transform_reduce(entries.begin(), entries.end(), std::uint64_t{0}, std::plus(),
                               [](const auto& entry) { return Keys::record_size(entry); });
}

}  // namespace

template <class Keys>
KeySet<Keys>::KeySet(DistinctResources& resources)
    : resources_(resources), arena_(resources.slabs) {}

template <class Keys>
void KeySet<Keys>::reset(std::uint64_t expected_bytes) {
  const std::uint64_t for_open_blocks = resources_.limits.thread_memory / 32;
  const int affordable_bits = std::bit_width(for_open_blocks / small_block) - 1;
  partition_bits_ = std::min({std::bit_width(expected_bytes / ideal_partition_bytes),
                              affordable_bits, most_partition_bits});
  block_size_ = large_block << partition_bits_ <= for_open_blocks ? large_block : small_block;
  partitions_.resize(std::size_t{1} << partition_bits_);
  for (Partition& partition : partitions_) partition.spilled.clear();
  forget_blocks();
  spill_file_.reset();
  largest_record_ = 0;
  next_review_ = first_review;
}

template <class Keys>
void KeySet<Keys>::add(std::span<const typename Keys::Key> keys) {
  scatter(keys);
  review();
}

template <class Keys>
template <class Key>
void KeySet<Keys>::scatter(std::span<const Key> keys) {
  if constexpr (std::is_same_v<Keys, WordKeys>) {
    while (partition_bits_ == 0 && !keys.empty()) {
      Cursor& cursor = cursors_[0];
      if (cursor.next == cursor.end) start_block(0, sizeof(Key));
      const std::size_t size = std::min<std::size_t>(keys.size_bytes(), cursor.end - cursor.next);
      cursor.next = static_cast<char*>(std::memcpy(cursor.next, keys.data(), size)) + size;
      keys = keys.subspan(size / sizeof(Key));
    }
  }
  Cursor* const cursors = cursors_.data();
  const int shift = 63 - skipped_bits_ - partition_bits_;
  const std::size_t mask = cursors_.size() - 1;
  for (const Key key : keys) {
    const std::size_t partition = (hash_of(key) >> 1 >> shift) & mask;
    const std::size_t size = Keys::record_size(key);
    Cursor& cursor = cursors[partition];
    if (static_cast<std::size_t>(cursor.end - cursor.next) < size) [[unlikely]] {
      start_block(partition, size);
    }
    char* const record = cursor.next;
    cursor.next = record + size;
    // The processor cannot follow this many streams by itself.
    __builtin_prefetch(record + 2 * cache_line, 1);
    Keys::write(key, record);
  }
}

template <class Keys>
void KeySet<Keys>::start_block(std::size_t partition, std::size_t record_size) {
  std::vector<std::string_view>& blocks = partitions_[partition].blocks;
  if (!blocks.empty()) {
    blocks.back() = block(partition, blocks.size() - 1);
    partitions_[partition].closed_bytes += blocks.back().size();
  }
  const std::size_t size =
      record_size > block_size_ / 4 ? record_size : block_size_ - Keys::write_slack;
  char* const start = arena_.allocate(size + Keys::write_slack);
  blocks.emplace_back(start, 0);
  largest_record_ = std::max(largest_record_, record_size);
  cursors_[partition] = {start, start + size};
}

template <class Keys>
std::string_view KeySet<Keys>::block(std::size_t partition, std::size_t index) const {
  const std::vector<std::string_view>& blocks = partitions_[partition].blocks;
  if (index + 1 < blocks.size()) return blocks[index];
  return {blocks.back().data(), cursors_[partition].next};
}

template <class Keys>
std::uint64_t KeySet<Keys>::bytes_in(std::size_t partition) const {
  const auto& [blocks, spilled, closed_bytes] = partitions_[partition];
  std::uint64_t bytes = closed_bytes;
  if (!blocks.empty()) bytes += block(partition, blocks.size() - 1).size();
  for (const Spilled& part : spilled) bytes += part.size;
  return bytes;
}

template <class Keys>
void KeySet<Keys>::forget_blocks() {
  for (Partition& partition : partitions_) {
    partition.blocks.clear();
    partition.closed_bytes = 0;
  }
  cursors_.assign(partitions_.size(), {});
  arena_.clear();
}

template <class Keys>
void KeySet<Keys>::review() {
  // A set whose blocks are mostly still open has nothing worth spilling.
  const std::uint64_t least_to_spill = 2 * (partitions_.size() * block_size_ + SlabPool::slab_size);
  const bool over_budget = arena_.size() >= least_to_spill && resources_.slabs.over_budget();
  if (!over_budget && arena_.size() < next_review_) return;

  const auto scratch = resources_.scratch.borrow();
  // Distinct values spread evenly, however skewed their repeats are: one partition tells for all.
  std::uint64_t unique_bytes = 0;
  for_each_piece(std::array<const KeySet*, 1>{this}, 0, Where::in_memory, *scratch,
                 [&](auto unique) { unique_bytes += size_of_records<Keys>(unique); });
  const std::uint64_t size_before = arena_.size();
  if (unique_bytes * partitions_.size() < size_before / 4) compact(*scratch);
  if (over_budget && arena_.size() > size_before / 2) spill(*scratch);
  next_review_ = std::max(first_review, 2 * arena_.size());
}

template <class Keys>
void KeySet<Keys>::compact(Scratch& scratch) {
  KeySet old(resources_);
  old.partitions_ = partitions_;
  old.partition_bits_ = partition_bits_;
  old.cursors_ = cursors_;
  old.largest_record_ = largest_record_;
  old.arena_.swap(arena_);
  forget_blocks();
  for (std::size_t partition = 0; partition < partitions_.size(); ++partition) {
    for_each_piece(std::array<const KeySet*, 1>{&old}, partition, Where::in_memory, scratch,
                   [&](auto unique) { scatter(unique); });
  }
}

template <class Keys>
void KeySet<Keys>::spill(Scratch& scratch) {
  if (!spill_file_) spill_file_ = std::make_unique<SpillFile>(resources_.runtime.temp_dir());
  for (std::size_t partition = 0; partition < partitions_.size(); ++partition) {
    for_each_piece(std::array<const KeySet*, 1>{this}, partition, Where::in_memory, scratch,
                   [&](std::span<const Entry> unique) {
                     const std::size_t size = size_of_records<Keys>(unique);
                     char* record = scratch.output.reserve(size);
                     for (const Entry& entry : unique) {
                       Keys::write(entry, record);
                       record += Keys::record_size(entry);
                     }
                     partitions_[partition].spilled.push_back(
                         {spill_file_->append({scratch.output.data(), size}), size});
                   });
  }
  forget_blocks();
}

template <class Keys>
std::uint64_t KeySet<Keys>::piece_limit(Sets sets) {
  if (sets.front()->skipped_bits_ >= deepest_split_bits) return UINT64_MAX;
  std::uint64_t limit = sets.front()->resources_.limits.distinct_piece;
  // Repeats of a huge value must be able to meet.
  for (const KeySet* set : sets) limit = std::max(limit, 3 * set->largest_record_);
  return limit;
}

template <class Keys>
void KeySet<Keys>::for_each_piece(Sets sets, std::size_t partition, Where where, Scratch& scratch,
                                  const TakeUnique& take) {
  const DistinctResources& resources = sets.front()->resources_;
  std::uint64_t total = 0;
  for (const KeySet* set : sets) total += set->bytes_in(partition);
  if (total == 0) return;

  const std::size_t limit = std::min(total, piece_limit(sets));
  Entry* const first = scratch.entries.reserve<Entry>(limit / Keys::least_record_size);
  Entry* end = first;
  std::size_t piece_bytes = 0;
  const auto end_piece = [&] {
    resources.runtime.throw_if_cancelled();
    take(std::get<Deduplicator<Entry>>(scratch.deduplicators).unique({first, end}));
    end = first;
    piece_bytes = 0;
  };
  const auto make_room_for = [&](std::size_t size) {
    if (piece_bytes + size > limit) end_piece();
    return std::exchange(piece_bytes, piece_bytes + size);
  };

  for (const KeySet* set : sets) {
    const std::vector<std::string_view>& blocks = set->partitions_[partition].blocks;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (i + 1 < blocks.size() && set->partition_bits_ > 0) {
        // Blocks lie far apart, and were written long ago.
        const std::string_view next = set->block(partition, i + 1).substr(0, large_block);
        for (std::size_t at = 0; at < next.size(); at += cache_line) __builtin_prefetch(&next[at]);
      }
      const std::string_view records = set->block(partition, i);
      make_room_for(records.size());
      end = Keys::read_all(records, end);
    }
    if (where == Where::in_memory) continue;
    for (const auto [offset, size] : set->partitions_[partition].spilled) {
      const std::size_t position = make_room_for(size);
      char* const records = scratch.spilled_records.reserve(limit) + position;
      set->spill_file_->read_at(offset, {records, size});
      end = Keys::read_all({records, size}, end);
    }
  }
  if (piece_bytes > 0) end_piece();
}

template <class Keys>
void KeySet<Keys>::count_partitions(Sets sets, std::size_t begin, std::size_t end,
                                    DistinctValues& into) {
  const KeySet& model = *sets.front();
  DistinctResources& resources = model.resources_;
  const int used_bits = model.skipped_bits_ + model.partition_bits_;
  for (std::size_t partition = begin; partition < end; ++partition) {
    std::uint64_t bytes = 0;
    for (const KeySet* set : sets) bytes += set->bytes_in(partition);
    if (bytes == 0) continue;
    if (bytes <= piece_limit(sets)) {
      for_each_piece(sets, partition, Where::anywhere, *resources.scratch.borrow(),
                     [&](auto unique) { add_hashes(unique, into); });
      continue;
    }
    // Too large for one piece: split it by further bits of the hash.
    KeySet finer(resources);
    finer.skipped_bits_ = std::min(used_bits, deepest_split_bits);
    finer.reset(std::max(bytes, ideal_partition_bytes));
    for_each_piece(sets, partition, Where::anywhere, *resources.scratch.borrow(), [&](auto unique) {
      finer.scatter(unique);
      finer.review();
    });
    count_partitions(std::array<const KeySet*, 1>{&finer}, 0, finer.partitions_.size(), into);
  }
}

template <class Keys>
void KeySet<Keys>::count(Sets sets, DistinctValues& into) {
  constexpr std::size_t partitions_per_task = 32;
  const std::size_t partitions = sets.front()->partitions_.size();
  if (partitions <= partitions_per_task) return count_partitions(sets, 0, partitions, into);

  std::mutex mutex;
  sets.front()->resources_.runtime.pool().for_each_index(
      partitions / partitions_per_task, [&](std::size_t task) {
        DistinctValues part;
        count_partitions(sets, task * partitions_per_task, (task + 1) * partitions_per_task, part);
        const std::scoped_lock lock(mutex);
        into.merge(part);
      });
}

template class KeySet<WordKeys>;
template class KeySet<BytesKeys>;

}  // namespace finetooth
