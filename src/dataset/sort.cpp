#include "dataset/sort.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace finetooth {
namespace {

struct Cursor {
  const RecordRun* run;
  ChunkDecoder decoder;
  std::size_t next_chunk = 0;
  Batch batch;
  std::size_t at = 0;

  std::string_view key() const { return batch.keys[at]; }
  bool advance() {
    if (++at < batch.size()) return true;
    if (next_chunk == run->chunk_count()) return false;
    batch = decoder.read(*run, next_chunk++);
    at = 0;
    return true;
  }
};

void merge_at_once(std::span<const RunPointer> runs, const Exchange& order, const Runtime& runtime,
                   const TakeRecord& take) {
  std::vector<Cursor> cursors(runs.size());
  std::vector<Cursor*> heap;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    cursors[i].run = runs[i].get();
    if (cursors[i].advance()) heap.push_back(&cursors[i]);
  }
  const auto comes_later = [&](const Cursor* a, const Cursor* b) {
    const int difference = a->key().compare(b->key());
    return difference == 0 ? a > b : (difference > 0) != order.descending;
  };
  const auto advance_first = [&] {
    if (!heap.front()->advance()) {
      heap.front() = heap.back();
      heap.pop_back();
    }
    // Runs of a log hardly overlap, so the first most often stays, where pop_heap would move it.
    for (std::size_t at = 0, below = 1; below < heap.size(); at = below, below = 2 * at + 1) {
      if (below + 1 < heap.size() && comes_later(heap[below], heap[below + 1])) ++below;
      if (!comes_later(heap[at], heap[below])) break;
      std::swap(heap[at], heap[below]);
    }
  };
  const auto first_value = [&] { return heap.front()->batch.value(heap.front()->at); };

  std::ranges::make_heap(heap, comes_later);
  std::string key;
  std::string total;
  for (std::uint64_t taken = 0; !heap.empty() && taken < order.limit; ++taken) {
    runtime.throw_if_cancelled();
    if (!order.combiner) {
      take(heap.front()->key(), first_value());
      advance_first();
      continue;
    }
    key = heap.front()->key();
    total = first_value();
    for (advance_first(); !heap.empty() && heap.front()->key() == key; advance_first()) {
      order.combiner->fold(total, first_value());
    }
    take(key, total);
  }
}

}  // namespace

void Sorter::add(const Batch& batch) {
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const std::string_view key = batch.keys[i];
    if (cutoff_ && (descending_ ? key <= *cutoff_ : key >= *cutoff_)) continue;
    keep(key, batch.value(i));
    if (entries_.size() / 2 > std::max<std::uint64_t>(limit_, 256)) drop_all_but_the_first();
  }
}

void Sorter::keep(std::string_view key, std::string_view value) {
  if (std::max(key.size(), value.size()) > UINT32_MAX) {
    fail(ErrorKind::usage, "cannot sort a record of more than 4 GiB");
  }
  entries_.push_back({static_cast<__uint128_t>(sort_prefix(key)) << 64 | sort_prefix(key, 8),
                      bytes_.size(), static_cast<std::uint32_t>(key.size()),
                      static_cast<std::uint32_t>(value.size())});
  bytes_.append(key);
  bytes_.append(value);
  // So that even empty records have offsets that tell their order.
  bytes_.append('\0');
}

void Sorter::drop_all_but_the_first() {
  Sorter first(descending_, limit_);
  drain([&](std::string_view key, std::string_view value) { first.keep(key, value); });
  *this = std::move(first);
  if (!entries_.empty()) cutoff_ = key_of(entries_.back());
}

void Sorter::drain(const TakeRecord& take) {
  std::ranges::sort(entries_, [this](const Entry& a, const Entry& b) {
    if (a.prefix != b.prefix) return (a.prefix < b.prefix) != descending_;
    const int difference = key_of(a).compare(key_of(b));
    return difference == 0 ? a.offset < b.offset : (difference < 0) != descending_;
  });
  for (const Entry& entry : std::span(entries_).first(std::min(limit_, entries_.size()))) {
    const std::string_view key = key_of(entry);
    take(key, {key.data() + key.size(), entry.value_size});
  }
  entries_.clear();
  bytes_.clear();
  cutoff_.reset();
}

void merge_runs(Partition runs, const Exchange& order, const Workspace& workspace,
                const TakeRecord& take) {
  // An open run takes a chunk, and several times that for the views of its records.
  const std::size_t most_open =
      std::max<std::size_t>(8, workspace.memory / (8 * RunWriter::usual_chunk_size));
  while (runs.size() > most_open) {
    Partition longer;
    for (std::size_t first = 0; first < runs.size(); first += most_open) {
      const auto group = std::span(runs).subspan(first, std::min(most_open, runs.size() - first));
      RunWriter writer(workspace.store);
      merge_at_once(group, order, workspace.runtime,
                    [&](std::string_view key, std::string_view value) { writer.add(key, value); });
      std::ranges::fill(group, nullptr);
      if (RunPointer run = writer.finish()) longer.push_back(std::move(run));
    }
    runs = std::move(longer);
  }
  merge_at_once(runs, order, workspace.runtime, take);
}

}  // namespace finetooth
