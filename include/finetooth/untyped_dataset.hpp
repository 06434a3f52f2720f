// What Dataset is built on: records of two byte strings. Programs have no need to use it.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "finetooth/codec.hpp"
#include "finetooth/options.hpp"

namespace finetooth {

struct TextFileOptions {
  RunOptions run{};
  /// Empty: UTF-8, unless a byte order mark says otherwise.
  std::string encoding{};
  /// Plain files are cut into splits of about this many bytes, which threads read apart.
  std::uint64_t split_size = 8 << 20;
};

namespace detail {

using Emit = std::function<void(std::string_view key, std::string_view value)>;
using Step = std::function<void(std::string_view key, std::string_view value, const Emit& emit)>;
/// Empty: the values are integers, to be added.
using Fold = std::function<void(std::string& total, std::string_view next)>;

class UntypedDataset {
 public:
  UntypedDataset(InputOptions inputs, TextFileOptions options);

  UntypedDataset then(Step step) const;
  UntypedDataset reduce_by_key(Fold fold) const;
  UntypedDataset sort_by_key(bool ascending) const;
  UntypedDataset distinct() const;
  UntypedDataset cache() const;

  void for_each(const Emit& take, std::uint64_t limit) const;
  std::uint64_t count() const;

 private:
  struct Recipe;
  explicit UntypedDataset(std::shared_ptr<const Recipe> recipe) : recipe_(std::move(recipe)) {}

  std::shared_ptr<const Recipe> recipe_;
};

/// A key or value that stands alone needs no end mark, so text is stored as it is.
template <class Value>
std::string_view to_stored(const Value& value, std::string& scratch) {
  if constexpr (std::same_as<Value, std::string>) {
    return value;
  } else {
    Codec<Value>::write(value, scratch);
    return scratch;
  }
}

template <class Value>
Value from_stored(std::string_view bytes) {
  if constexpr (std::same_as<Value, std::string>) {
    return std::string(bytes);
  } else {
    return Codec<Value>::read(bytes);
  }
}

/// The second of a pair is never compared, so a number keeps the bits that the engine can add.
template <class Value>
struct Payload {
  using Wide = std::conditional_t<std::integral<Value>, std::int64_t, Value>;

  static std::string_view write(const Value& value, std::string& scratch) {
    if constexpr (std::is_arithmetic_v<Value>) {
      const auto wide = static_cast<Wide>(value);
      return scratch.assign(reinterpret_cast<const char*>(&wide), sizeof wide);
    } else {
      return to_stored(value, scratch);
    }
  }
  static Value read(std::string_view bytes) {
    if constexpr (std::is_arithmetic_v<Value>) {
      Wide wide{};
      std::memcpy(&wide, bytes.data(), sizeof wide);
      return static_cast<Value>(wide);
    } else {
      return from_stored<Value>(bytes);
    }
  }
};

/// The entries of a std::map have a const key, which a pair that is stored cannot have.
template <class Item>
struct Unqualified {
  using Type = Item;
};

template <class Key, class Value>
struct Unqualified<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

/// An item as one record: all of it in the key.
template <class Item>
struct WholeKey {
  static void write(const Item& item, const Emit& emit) {
    std::string key;
    emit(to_stored(item, key), {});
  }
  static Item read(std::string_view key, std::string_view /*value*/) {
    return from_stored<Item>(key);
  }
};

template <class Item>
struct Record : WholeKey<Item> {};

template <class Key, class Value>
struct Record<std::pair<Key, Value>> {
  static void write(const std::pair<Key, Value>& item, const Emit& emit) {
    std::string key;
    std::string value;
    emit(to_stored(item.first, key), Payload<Value>::write(item.second, value));
  }
  static std::pair<Key, Value> read(std::string_view key, std::string_view value) {
    return {from_stored<Key>(key), Payload<Value>::read(value)};
  }
};

}  // namespace detail
}  // namespace finetooth
