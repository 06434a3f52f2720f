#include "parquet/profile/sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "parquet/distinct/deduplicator.hpp"
#include "parquet/values/vector_kernels.hpp"

namespace finetooth {
namespace {

constexpr std::size_t register_count = std::size_t{1} << Sketch::index_bits;
constexpr int rank_bits = 64 - Sketch::index_bits;
constexpr std::size_t most_exact = 512;

void remove_repeats(std::vector<std::uint64_t>& hashes) {
  Deduplicator<std::uint64_t> deduplicator;
  const auto unique = deduplicator.unique(hashes);
  hashes.assign(unique.begin(), unique.end());
}

/// Ertl's estimator (2017), which needs no bias tables. Its term for full registers is left out:
/// that matters only near 2^64 values.
std::uint64_t estimate_from(std::span<const std::uint8_t> registers) {
  std::array<double, rank_bits + 2> with_rank{};
  std::size_t counted = 0;
  for (std::size_t rank = 0; rank < with_rank.size() && counted < register_count; ++rank) {
    const std::size_t count = count_equal_bytes(registers, rank);
    with_rank[rank] = static_cast<double>(count);
    counted += count;
  }
  double sum = 0;
  for (int rank = rank_bits + 1; rank > 0; --rank) sum = (sum + with_rank[rank]) / 2;

  double power = with_rank[0] / register_count, empty_term = power;
  for (double weight = 1; power > 0 && power < 1; weight *= 2) {
    power *= power;
    empty_term += power * weight;
  }
  sum += register_count * empty_term;
  return std::llround(register_count * register_count / (2 * std::numbers::ln2) / sum);
}

}  // namespace

void Sketch::add(std::span<const std::uint64_t> hashes) {
  while (registers_.empty() && !hashes.empty()) {
    const auto piece = hashes.first(std::min(hashes.size(), most_exact + 1));
    hashes = hashes.subspan(piece.size());
    hashes_.insert(hashes_.end(), piece.begin(), piece.end());
    if (hashes_.size() > 2 * most_exact || !hashes.empty()) {
      remove_repeats(hashes_);
      if (hashes_.size() > most_exact) switch_to_registers();
    }
  }
  add_to_registers(hashes);
}

void Sketch::merge(const Sketch& other) {
  if (other.registers_.empty()) return add(other.hashes_);
  if (registers_.empty()) switch_to_registers();
  keep_larger_bytes(registers_, other.registers_.data());
}

std::uint64_t Sketch::estimate() const {
  if (!registers_.empty()) return estimate_from(registers_);
  Sketch settled = *this;
  remove_repeats(settled.hashes_);
  if (settled.hashes_.size() <= most_exact) return settled.hashes_.size();
  settled.switch_to_registers();
  return estimate_from(settled.registers_);
}

void Sketch::add_to_registers(std::span<const std::uint64_t> hashes) {
  std::uint8_t* const registers = registers_.data();
  for (const std::uint64_t hash : hashes) {
    const auto rank = static_cast<std::uint8_t>(std::countr_zero(hash | 1ULL << rank_bits) + 1);
    std::uint8_t& highest = registers[hash >> rank_bits];
    highest = std::max(highest, rank);
  }
}

void Sketch::switch_to_registers() {
  registers_.resize(register_count);
  add_to_registers(hashes_);
  hashes_ = std::vector<std::uint64_t>();
}

}  // namespace finetooth
