// A lazy, parallel data set over the lines of text files, in the manner of Spark's RDD.
#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "finetooth/untyped_dataset.hpp"

namespace finetooth {

/// Nothing is read until take, count, collect or for_each. Consecutive steps then run as one pass,
/// and their functions are called from several threads at once. Results do not depend on how many.
///
/// Items need a Codec where they are stored: for the steps by key, distinct, cache and the results.
template <class Item>
class Dataset {
 public:
  template <class Function>
  auto map(Function function) const {
    using Result = std::decay_t<std::invoke_result_t<const Function&, Item>>;
    return derive<Result>([function = std::move(function)](Item&& item, const auto& yield) {
      yield(Result(function(std::move(item))));
    });
  }

  template <class Predicate>
  Dataset filter(Predicate keep) const {
    return derive<Item>([keep = std::move(keep)](Item&& item, const auto& yield) {
      if (keep(std::as_const(item))) yield(std::move(item));
    });
  }

  /// The function returns any range.
  template <class Function>
  auto flat_map(Function function) const {
    using Range = std::invoke_result_t<const Function&, Item>;
    using Result = detail::Unqualified<std::ranges::range_value_t<Range>>::Type;
    return derive<Result>([function = std::move(function)](Item&& item, const auto& yield) {
      Range results = function(std::move(item));
      for (auto&& result : results) {
        // A view or a reference may lead to items that are someone else's.
        if constexpr (std::is_reference_v<Range> || std::ranges::view<Range>) {
          yield(Result(result));
        } else {
          yield(Result(std::move(result)));
        }
      }
    });
  }

  /// For pairs: one for each key. The function must be associative, and gets values in input order.
  /// std::plus on integers is the fastest.
  template <class Function>
  Dataset reduce_by_key(Function function) const {
    using Value = Item::second_type;
    using Payload = detail::Payload<Value>;
    detail::Fold fold;
    if constexpr (!std::integral<Value> || !(std::same_as<Function, std::plus<>> ||
                                             std::same_as<Function, std::plus<Value>>)) {
      fold = [function = std::move(function)](std::string& total, std::string_view next) {
        const Value folded = function(Payload::read(total), Payload::read(next));
        std::string scratch;
        total = Payload::write(folded, scratch);
      };
    }
    return Dataset(stored().reduce_by_key(std::move(fold)));
  }

  /// For pairs, by their first. Equal keys keep their order. Followed by take, it runs as a top-k.
  Dataset sort_by_key(bool ascending = true) const {
    return Dataset(stored().sort_by_key(ascending));
  }

  Dataset distinct() const {
    using Whole = detail::WholeKey<Item>;
    return Dataset(source_.then(step(Whole::write)).distinct(), reading<Whole>());
  }

  /// Runs the steps so far, now, and keeps their result for the actions that follow.
  Dataset cache() const { return Dataset(stored().cache()); }

  /// In order, one call at a time, with no more than `limit` items.
  template <class Function>
  void for_each(Function function, std::uint64_t limit = UINT64_MAX) const {
    stored().for_each(
        [&](std::string_view key, std::string_view value) {
          function(detail::Record<Item>::read(key, value));
        },
        limit);
  }

  /// Stops reading as soon as it has enough.
  std::vector<Item> take(std::uint64_t count) const {
    std::vector<Item> items;
    for_each([&](Item item) { items.push_back(std::move(item)); }, count);
    return items;
  }

  std::vector<Item> collect() const { return take(UINT64_MAX); }

  std::uint64_t count() const {
    if (is_stored_) return source_.count();
    return source_.then(step([](const Item&, const detail::Emit& emit) { emit({}, {}); })).count();
  }

 private:
  template <class>
  friend class Dataset;
  friend Dataset<std::string> text_file(InputOptions inputs, TextFileOptions options);

  using Yield = std::function<void(Item&&)>;
  /// From one record of the source to the items that it leads to.
  using Produce = std::function<void(std::string_view key, std::string_view value, const Yield&)>;

  explicit Dataset(detail::UntypedDataset source)
      : source_(std::move(source)), produce_(reading<detail::Record<Item>>()), is_stored_(true) {}
  Dataset(detail::UntypedDataset source, Produce produce)
      : source_(std::move(source)), produce_(std::move(produce)) {}

  template <class Form>
  static Produce reading() {
    return [](std::string_view key, std::string_view value, const Yield& yield) {
      yield(Form::read(key, value));
    };
  }

  /// A function of one record that passes each of its items, and the last argument, to `use`.
  template <class Use>
  auto step(Use use) const {
    return [produce = produce_, use = std::move(use)](std::string_view key, std::string_view value,
                                                      const auto& next) {
      produce(key, value, [&](Item&& item) { use(std::move(item), next); });
    };
  }

  template <class Result, class Use>
  Dataset<Result> derive(Use use) const {
    return Dataset<Result>(source_, step(std::move(use)));
  }

  detail::UntypedDataset stored() const {
    return is_stored_ ? source_ : source_.then(step(detail::Record<Item>::write));
  }

  detail::UntypedDataset source_;
  Produce produce_;
  /// Whether the source's records are the items themselves.
  bool is_stored_ = false;
};

/// The lines of these files, in name order. An action throws if one cannot be read to its end.
inline Dataset<std::string> text_file(InputOptions inputs, TextFileOptions options) {
  return Dataset<std::string>(detail::UntypedDataset(std::move(inputs), std::move(options)));
}

/// `path` is a file, a folder or a glob, on disk or under s3://.
inline Dataset<std::string> text_file(std::string path, TextFileOptions options = {}) {
  InputOptions inputs;
  inputs.paths.push_back(std::move(path));
  return text_file(std::move(inputs), std::move(options));
}

/// The non-empty pieces of Python's re.split(r"\W+", text.lower()).
std::vector<std::string> split_words(std::string_view text);

}  // namespace finetooth
