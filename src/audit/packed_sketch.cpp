#include "audit/packed_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>

#include "base/fail.hpp"

namespace finetooth {
namespace {

// Registers are handled eight at a time, as the bytes of a word.
using Word = std::uint64_t;
static_assert(std::endian::native == std::endian::little);
static_assert(Sketch::index_bits <= 16);

constexpr std::size_t register_count = std::size_t{1} << Sketch::index_bits;
constexpr std::size_t half = register_count / 2;
constexpr std::size_t bytes_per_listed_register = 3;
constexpr Word each_byte = 0x0101010101010101;
constexpr Word low_nibbles = each_byte * 0x0F;

Word word_at(const std::uint8_t* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

void put_word(std::uint8_t* bytes, Word word) { std::memcpy(bytes, &word, sizeof word); }

/// The top bit of each byte that is not zero. Ranks are below 128, so nothing carries over.
Word nonzero_bytes(Word word) { return (word + each_byte * 0x7F) & each_byte * 0x80; }

/// Hashes are uniform, so dealing them out by their top byte leaves little to compare.
std::vector<std::uint64_t> sorted(std::span<const std::uint64_t> hashes) {
  std::array<std::uint32_t, 256> ends{};
  for (const std::uint64_t hash : hashes) ++ends[hash >> 56];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  const auto starts = ends;
  std::vector<std::uint64_t> result(hashes.size());
  for (const std::uint64_t hash : hashes) {
    const auto first = result.begin() + starts[hash >> 56];
    auto place = result.begin() + ends[hash >> 56]++;
    for (; place != first && place[-1] > hash; --place) *place = place[-1];
    *place = hash;
  }
  return result;
}

bool is_sparse(std::span<const std::uint8_t> registers) {
  constexpr std::size_t most_listed = half / bytes_per_listed_register;
  std::size_t used = 0;
  for (std::size_t i = 0; i < register_count && used < most_listed; i += sizeof(Word)) {
    used += (nonzero_bytes(word_at(&registers[i])) >> 7) * each_byte >> 56;
  }
  return used < most_listed;
}

void pack_registers(std::span<const std::uint8_t> registers, PackedSketch& packed) {
  Word listed_bits = ~Word{0};
  if (!is_sparse(registers)) {
    listed_bits = ~low_nibbles;
    packed.low_bits.resize(half);
    std::uint8_t* const low_bits = packed.low_bits.data();
    for (std::size_t i = 0; i < half; i += sizeof(Word)) {
      put_word(low_bits + i, (word_at(&registers[i]) & low_nibbles) |
                                 (word_at(&registers[half + i]) & low_nibbles) << 4);
    }
  }
  for (std::size_t i = 0; i < register_count; i += sizeof(Word)) {
    for (Word listed = nonzero_bytes(word_at(&registers[i]) & listed_bits); listed != 0;
         listed &= listed - 1) {
      const std::size_t index = i + std::countr_zero(listed) / 8;
      packed.indices.push_back(index);
      packed.ranks.push_back(registers[index]);
    }
  }
}

std::vector<std::uint8_t> unpack_registers(const PackedSketch& packed) {
  const auto is_outside = [](std::size_t index) { return index >= register_count; };
  if ((!packed.low_bits.empty() && packed.low_bits.size() != half) ||
      packed.indices.size() != packed.ranks.size() ||
      std::ranges::any_of(packed.indices, is_outside) ||
      std::ranges::any_of(packed.ranks, [](int rank) { return rank > 64; })) {
    fail(ErrorKind::corrupt, "the parts of a sketch do not fit");
  }
  std::vector<std::uint8_t> registers(register_count);
  std::uint8_t* const out = registers.data();
  const std::span low_bits = packed.low_bits;
  for (std::size_t i = 0; i < low_bits.size(); i += sizeof(Word)) {
    const Word pairs = word_at(&low_bits[i]);
    put_word(out + i, pairs & low_nibbles);
    put_word(out + half + i, pairs >> 4 & low_nibbles);
  }
  for (std::size_t i = 0; i < packed.indices.size(); ++i) out[packed.indices[i]] = packed.ranks[i];
  return registers;
}

}  // namespace

PackedSketch PackedSketch::of(const Sketch& sketch) {
  PackedSketch packed{sorted(sketch.hashes())};
  packed.hashes.erase(std::ranges::unique(packed.hashes).begin(), packed.hashes.end());
  if (!sketch.registers().empty()) pack_registers(sketch.registers(), packed);
  return packed;
}

Sketch PackedSketch::unpack() && {
  if (low_bits.empty() && indices.empty()) return {std::move(hashes), {}};
  return {{}, unpack_registers(*this)};
}

}  // namespace finetooth
