#include "parquet/pages/level_counts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "parquet/pages/byte_cursor.hpp"
#include "parquet/pages/run_counts.hpp"

namespace finetooth {

void LevelCounts::reset(int max_level) {
  totals_.assign(max_level + 1, 0);
  page_.assign(max_level + 2, 0);
}

int LevelCounts::bit_width() const { return std::bit_width(totals_.size() - 1); }

std::uint32_t LevelCounts::add(PageLevels levels, std::uint32_t count) {
  if (levels.form == PageLevels::Form::runs) return add_runs(levels.bytes, count);
  if (levels.form == PageLevels::Form::bit_packed) return add_bit_packed(levels.bytes, count);
  return add_runs_that_fill(levels.bytes, count);
}

std::uint32_t LevelCounts::add_runs(std::string_view bytes, std::uint32_t count) {
  if (max_level() == 0) {
    page_[0] = count;
  } else {
    count_runs(bytes, bit_width(), count, page_);
  }
  return add_page();
}

std::uint32_t LevelCounts::add_runs_that_fill(std::string_view bytes, std::uint32_t count) {
  if (bytes.empty()) return add_runs(bytes, count);
  std::string_view rest = count_runs(bytes, bit_width(), count, page_);
  if (max_level() == 0) {
    // ARROW-17453: some writers store levels even if all can only be 0. That takes one run.
    ByteCursor cursor(bytes);
    cursor.take_varint();
    rest = cursor.rest();
  }
  if (rest.find_first_not_of('\0') != std::string_view::npos) {
    fail(ErrorKind::corrupt, "a page's levels end before its header says");
  }
  return add_page();
}

std::uint32_t LevelCounts::add_bit_packed(std::string_view bytes, std::uint32_t count) {
  // Highest bit first, unlike every other packing in the format.
  const int width = bit_width();
  for (std::uint64_t bit = 0; count > 0; --count) {
    std::size_t level = 0;
    for (int i = 0; i < width; ++i, ++bit)
      level = level << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    ++page_[std::min(level, page_.size() - 1)];
  }
  return add_page();
}

std::uint32_t LevelCounts::add_page() {
  if (page_.back() > 0) fail(ErrorKind::corrupt, "a level is deeper than the schema allows");
  const std::uint32_t highest = page_[max_level()];
  for (std::size_t level = 0; level < totals_.size(); ++level) {
    totals_[level] += std::exchange(page_[level], 0);
  }
  return highest;
}

std::uint64_t LevelCounts::at_least(int level) const {
  return std::reduce(totals_.begin() + level, totals_.end());
}

}  // namespace finetooth
