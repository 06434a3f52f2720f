// Values as portable bytes that end in a checksum, so that damage is seen before they are parsed.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <xxhash.h>

#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "audit/checked_reader.hpp"
#include "storage/storage.hpp"

namespace finetooth {

template <class Archive>
void serialize(Archive& archive, FileEntry& file) {
  auto& [path, size, modified_ns, version, is_stream] = file;
  archive(path, size, modified_ns, version, is_stream);
}

/// Only bytes sealed with the same context and version open. Neither is stored.
struct Seal {
  std::string_view context;
  int version = 0;

  std::string checksum_of(std::string_view bytes) const {
    const XXH64_hash_t seed = XXH3_64bits_withSeed(context.data(), context.size(), version);
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
    return {std::begin(checksum.digest), std::end(checksum.digest)};
  }
};

template <class Value>
std::string to_sealed_bytes(const Value& value, const Seal& seal) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(value);
  stream << seal.checksum_of(stream.view());
  return std::move(stream).str();
}

template <class Value>
std::optional<Value> from_sealed_bytes(std::string_view bytes, const Seal& seal) {
  if (bytes.size() < sizeof(XXH64_canonical_t)) return std::nullopt;
  const std::string_view content = bytes.substr(0, bytes.size() - sizeof(XXH64_canonical_t));
  if (!bytes.ends_with(seal.checksum_of(content))) return std::nullopt;
  try {
    Value value;
    CheckedReader{content}(value);
    return value;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace finetooth
