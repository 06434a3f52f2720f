#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace finetooth {

/// Drops hashes that it has seen lately, which is nearly all of a column with few values. Where
/// that drops little, it rests, and tries again after ever longer pauses.
class RepeatFilter {
 public:
  void reset() {
    is_clear_ = false;
    trial_left_ = trial_size;
    // Clearing the table would not pay for a short column.
    pause_ = rest_ = 2 * trial_size;
  }

  /// Moves the hashes that may be new to the front, and returns them.
  std::span<std::uint64_t> filter(std::span<std::uint64_t> hashes) {
    if (rest_ > 0) {
      rest_ -= std::ssize(hashes);
      return hashes;
    }
    if (!std::exchange(is_clear_, true)) {
      // Each slot gets a hash that belongs in another.
      seen_.fill(0);
      seen_[0] = 1;
    }
    std::size_t kept = 0;
    for (const std::uint64_t hash : hashes) {
      hashes[kept] = hash;
      kept += std::exchange(seen_[hash % seen_.size()], hash) != hash;
    }
    trial_left_ = 2 * kept < hashes.size() ? trial_size : trial_left_ - std::ssize(hashes);
    if (trial_left_ <= 0) {
      trial_left_ = trial_size;
      rest_ = pause_ = std::min(16 * pause_, longest_pause);
    }
    return hashes.first(kept);
  }

 private:
  static constexpr std::int64_t trial_size = 2048;
  static constexpr std::int64_t longest_pause = 1 << 20;

  bool is_clear_ = false;
  /// In hashes.
  std::int64_t trial_left_ = 0, pause_ = 0, rest_ = 0;
  std::array<std::uint64_t, 4096> seen_;
};

}  // namespace finetooth
