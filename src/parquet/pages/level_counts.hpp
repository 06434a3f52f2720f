#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace finetooth {

/// The definition or repetition levels of one page.
struct PageLevels {
  enum class Form : std::uint8_t {
    runs,
    /// Of a version 2 page. Its values start where its header says that the levels end, and no
    /// checksum covers that. So anything but zeros after the last run is damage.
    runs_that_fill,
    /// The first Parquet writers packed levels with no runs.
    bit_packed,
  };

  std::string_view bytes;
  Form form = Form::runs;
};

/// How often each definition level, or each repetition level, occurs in a column chunk. That is
/// enough to count the nulls and elements at every depth.
class LevelCounts {
 public:
  void reset(int max_level);

  /// Returns how many of the page's `count` levels are the highest.
  std::uint32_t add(PageLevels levels, std::uint32_t count);

  std::uint64_t at_least(int level) const;

 private:
  int max_level() const { return static_cast<int>(totals_.size()) - 1; }
  int bit_width() const;
  std::uint32_t add_runs(std::string_view bytes, std::uint32_t count);
  std::uint32_t add_runs_that_fill(std::string_view bytes, std::uint32_t count);
  std::uint32_t add_bit_packed(std::string_view bytes, std::uint32_t count);
  std::uint32_t add_page();

  std::vector<std::uint64_t> totals_;
  /// One longer, for levels that are too high.
  std::vector<std::uint32_t> page_;
};

}  // namespace finetooth
