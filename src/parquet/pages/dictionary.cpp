#include "parquet/pages/dictionary.hpp"

#include <algorithm>

#include "parquet/pages/byte_cursor.hpp"
#include "parquet/pages/run_counts.hpp"
#include "parquet/values/vector_kernels.hpp"

namespace finetooth {

void Dictionary::load(std::string_view page, std::size_t width, std::uint32_t entries) {
  // Checked before the entry count sizes anything.
  ByteCursor(page).take(std::uint64_t{entries} * (width > 0 ? width : 4));
  page_ = page;
  width_ = width;
  entries_ = entries;
  counts_.reserve<std::uint32_t>(counts().size());
  std::ranges::fill(counts(), 0);
  loaded_ = true;
}

void Dictionary::add_indices(std::string_view bytes, std::uint32_t count,
                             Accumulator& accumulator) {
  if (!loaded_) fail(ErrorKind::corrupt, "a page refers to a dictionary that is not there");
  if (unflushed_ + count > UINT32_MAX) flush(accumulator);
  unflushed_ += count;
  ByteCursor cursor(bytes);
  const int bit_width = static_cast<unsigned char>(cursor.take(1)[0]);
  count_runs(cursor.rest(), bit_width, count, counts());
  if (counts().back() > 0) {
    fail(ErrorKind::corrupt, "an index lies beyond the dictionary's {} entries", entries_);
  }
}

void Dictionary::flush(Accumulator& accumulator) {
  if (unflushed_ == 0) return;
  if (width_ > 0) {
    flush_fixed(accumulator);
  } else {
    flush_variable(accumulator);
  }
  std::ranges::fill(counts(), 0);
  unflushed_ = 0;
}

void Dictionary::flush_fixed(Accumulator& accumulator) {
  for (std::size_t first = 0; first < entries_; first += batch_size) {
    const auto repeats = counts().subspan(first, std::min(batch_size, entries_ - first));
    const char* values = page_.data() + first * width_;
    std::size_t used = repeats.size();
    // Most writers put only used entries in a dictionary, and then nothing is copied.
    if (has_zero(repeats)) {
      char* const packed = used_.reserve(repeats.size() * width_);
      used = 0;
      for (std::size_t i = 0; i < repeats.size(); ++i) {
        if (repeats[i] == 0) continue;
        std::memcpy(packed + used * width_, values + i * width_, width_);
        repeats[used++] = repeats[i];
      }
      values = packed;
    }
    if (used > 0) accumulator.add_fixed(values, width_, used, repeats.data());
  }
}

void Dictionary::flush_variable(Accumulator& accumulator) {
  ByteCursor cursor(page_);
  ValueBatch<std::string_view> values;
  for (std::size_t first = 0; first < entries_; first += batch_size) {
    const auto repeats = counts().subspan(first, std::min(batch_size, entries_ - first));
    std::size_t used = 0;
    for (const std::uint32_t times : repeats) {
      values[used] = cursor.take_sized();
      repeats[used] = times;
      used += times > 0;
    }
    if (used > 0) accumulator.add_variable({values.data(), used}, repeats.data());
  }
}

void Dictionary::clear(std::size_t kept_bytes) {
  loaded_ = false;
  unflushed_ = 0;
  for (Buffer* buffer : {&counts_, &used_}) buffer->release_if_over(kept_bytes);
}

}  // namespace finetooth
