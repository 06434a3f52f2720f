// The hybrid of runs and bit-packing that holds levels, dictionary indices and booleans. Only how
// often each number occurs is needed, so runs are never expanded.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace finetooth {

/// Reads `count` numbers of `bit_width` bits, and adds one to counts[n] for each number n.
/// The last element of `counts` takes every number that is too large for the others.
/// The bytes lie in a Buffer. Returns those after the last run.
std::string_view count_runs(std::string_view bytes, int bit_width, std::uint32_t count,
                            std::span<std::uint32_t> counts);

/// How many of the first `count` bits are set, lowest bit first. The bytes lie in a Buffer.
std::uint32_t count_set_bits(const char* bytes, std::uint32_t count);

}  // namespace finetooth
