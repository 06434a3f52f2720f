#include "parquet/distinct/distinct_counter.hpp"

#include <vector>

#include "parquet/values/vector_kernels.hpp"

namespace finetooth {
namespace {

/// Any sparser, and clearing and reading the bitmap costs more than hashing saves.
constexpr std::uint64_t most_bits_per_value = 64;

}  // namespace

DistinctCounter::DistinctCounter(DistinctResources& resources)
    : limits_(resources.limits), words_(resources), bytes_(resources) {}

void DistinctCounter::reset(const DistinctHints& hints) {
  const bool narrow = hints.range.size > 0 && hints.range.size / 8 <= limits_.distinct_bitmap &&
                      hints.range.size / most_bits_per_value <= hints.values;
  bitmap_.reset(narrow ? hints.range : IntegerWindow());
  recent_words_.reset();
  words_.reset(narrow ? 0 : hints.values * WordKeys::least_record_size);
  bytes_.reset(hints.value_bytes == 0 ? 0
                                      : hints.value_bytes + hints.values * BytesKeys::header_size);
}

void DistinctCounter::add_words(std::span<const std::uint64_t> words) {
  if (bitmap_.has_window()) words = {hashes_.data(), bitmap_.add(words, hashes_.data())};
  if (words.empty()) return;
  hash_words(words, hashes_.data());
  words_.add(recent_words_.filter({hashes_.data(), words.size()}));
}

DistinctValues DistinctCounter::finish(std::span<DistinctCounter* const> counters) {
  std::vector<const KeySet<WordKeys>*> words;
  std::vector<const KeySet<BytesKeys>*> bytes;
  IntegerBitmap& bitmap = counters.front()->bitmap_;
  for (const DistinctCounter* counter : counters) {
    if (counter != counters.front()) bitmap.merge(counter->bitmap_);
    words.push_back(&counter->words_);
    bytes.push_back(&counter->bytes_);
  }
  DistinctValues values;
  bitmap.count(values);
  KeySet<WordKeys>::count(words, values);
  KeySet<BytesKeys>::count(bytes, values);
  return values;
}

}  // namespace finetooth
