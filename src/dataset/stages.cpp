#include "dataset/stages.hpp"

#include <algorithm>

#include "base/serial.hpp"
#include "text/words.hpp"

namespace finetooth {
namespace {

class WordsOperator final : public Operator {
 public:
  WordsOperator(Operator& next, std::size_t min_length)
      : splitter_(min_length),
        take_([&next](std::span<const std::string_view> words) { next.push({words}); }) {}

  void push_text(const TextBlock& block) override { splitter_.split(block.text, take_); }
  void push(const Batch& batch) override {
    text_.clear();
    for (const std::string_view key : batch.keys) {
      text_.append(key);
      text_.append('\n');
    }
    splitter_.split(text_.view(), take_);
  }

 private:
  WordSplitter splitter_;
  WordSplitter::Take take_;
  ByteBuffer text_;
};

class SampleOperator final : public Operator {
 public:
  SampleOperator(Operator& next, std::size_t count) : out_(next), count_(count) {}

  void push(const Batch& batch) override {
    for (const std::string_view key : batch.keys) {
      if (seen_++ % stride_ != 0) continue;
      kept_.emplace_back(key);
      if (kept_.size() < 2 * count_) continue;
      for (std::size_t i = 1; i < count_; ++i) kept_[i] = std::move(kept_[2 * i]);
      kept_.resize(count_);
      stride_ *= 2;
    }
  }
  void close() override {
    for (const std::string& key : std::exchange(kept_, {})) out_.emit(key);
    out_.flush();
    seen_ = 0;
    stride_ = 1;
  }

 private:
  Emitter out_;
  std::size_t count_;
  std::vector<std::string> kept_;
  std::uint64_t seen_ = 0;
  std::uint64_t stride_ = 1;
};

class BuiltInStage final : public Stage {
 public:
  using Start = std::function<std::unique_ptr<Operator>(Operator& next)>;
  BuiltInStage(Saved saved, bool shares_splits, Start start)
      : saved_(std::move(saved)), shares_splits_(shares_splits), start_(std::move(start)) {}

  Saved save() const override { return saved_.kind.empty() ? Portable::save() : saved_; }
  bool shares_splits() const override { return shares_splits_; }
  std::unique_ptr<Operator> start(Operator& next, Runtime& /*runtime*/) const override {
    return start_(next);
  }

 private:
  Saved saved_;
  bool shares_splits_;
  Start start_;
};

StagePointer stateless(Saved saved, BuiltInStage::Start start) {
  return std::make_shared<BuiltInStage>(std::move(saved), true, std::move(start));
}

class Sum final : public Combiner {
 public:
  Saved save() const override { return {"sum"}; }
  bool commutes() const override { return true; }
  void fold(std::string& total, std::string_view next) const override {
    total = raw_bytes(static_cast<std::uint64_t>(sum_value(total)) + sum_value(next));
  }
};

class First final : public Combiner {
 public:
  Saved save() const override { return {"first"}; }
  void fold(std::string& /*total*/, std::string_view /*next*/) const override {}
};

class Join final : public Combiner {
 public:
  Saved save() const override { return {"join"}; }
  void fold(std::string& total, std::string_view next) const override { total += next; }
};

}  // namespace

StagePointer words_stage(std::size_t min_length) {
  return stateless({"words", to_bytes(min_length)}, [min_length](Operator& next) {
    return std::make_unique<WordsOperator>(next, min_length);
  });
}

StagePointer rank_stage() {
  return stateless({"rank"}, [](Operator& next) {
    return each_record(next, [ranked = std::string()](std::string_view key, std::string_view value,
                                                      Emitter& out) mutable {
      ranked.clear();
      append_sortable(~sum_value(value), ranked);
      out.emit(ranked += key, value.size() > sizeof(std::uint64_t) ? value : "");
    });
  });
}

Ranked from_rank_key(std::string_view key) {
  const std::uint64_t count = ~take_sortable(key);
  return {count, key};
}

StagePointer prefix_filter_stage(std::string prefix) {
  const Saved saved{"prefix", prefix};
  return stateless(saved, [prefix = std::move(prefix)](Operator& next) {
    return each_record(next, [prefix](std::string_view key, std::string_view value, Emitter& out) {
      if (key.starts_with(prefix)) out.emit(key, value);
    });
  });
}

StagePointer sample_stage(std::size_t count) {
  return std::make_shared<BuiltInStage>(
      Saved{"sample", to_bytes(count)}, false,
      [count](Operator& next) { return std::make_unique<SampleOperator>(next, count); });
}

StagePointer function_stage(
    std::function<void(std::string_view key, std::string_view value, Emitter& out)> function) {
  return stateless({}, [function = std::move(function)](Operator& next) {
    return each_record(next, std::cref(function));
  });
}

CombinerPointer sum_combiner() {
  // One instance, by which the tables know to keep the sums in their slots.
  static const auto sum = std::make_shared<Sum>();
  return sum;
}

CombinerPointer first_combiner() { return std::make_shared<First>(); }
CombinerPointer join_combiner() { return std::make_shared<Join>(); }

void register_built_in_parts(Registry& registry) {
  using Bytes = std::string_view;
  registry.add("words", [](Bytes saved) { return words_stage(from_bytes<std::size_t>(saved)); });
  registry.add("sample", [](Bytes saved) { return sample_stage(from_bytes<std::size_t>(saved)); });
  registry.add("prefix", [](Bytes saved) { return prefix_filter_stage(std::string(saved)); });
  registry.add("rank", [](Bytes) { return rank_stage(); });
  registry.add("sum", [](Bytes) { return sum_combiner(); });
  registry.add("first", [](Bytes) { return first_combiner(); });
  registry.add("join", [](Bytes) { return join_combiner(); });
}

}  // namespace finetooth
