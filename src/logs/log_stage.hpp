// The first stage of every verb: from blocks of text, through a query, to the verb's records.
#pragma once

#include "base/serial.hpp"
#include "dataset/stage.hpp"
#include "logs/line_cursor.hpp"

namespace finetooth {

class LineOperator : public Operator {
 public:
  LineOperator(const Query& query, Operator& next) : lines_(query), out_(next) {}

  void open(std::size_t input_index) final { split_index_ = input_index; }
  void push(const Batch& /*batch*/) final {}
  void push_text(const TextBlock& block) final {
    lines_.start(block);
    scan();
    out_.flush();
  }

 protected:
  /// Goes through one block, with lines().next().
  virtual void scan() = 0;

  LineCursor& lines() { return lines_; }
  Emitter& out() { return out_; }

  /// Orders the lines of a whole job. LogJob::place_of turns it into a file and a line number.
  std::uint64_t position() { return split_index_ << 40 | lines_.lines_before(); }

 private:
  LineCursor lines_;
  Emitter out_;
  std::uint64_t split_index_ = 0;
};

/// `Scanner` is a LineOperator with a `kind` to be saved under, and `Settings` that serialise.
template <class Scanner>
class LogStage final : public Stage {
 public:
  using Settings = Scanner::Settings;

  LogStage(Query query, Settings settings)
      : query_(std::move(query)), settings_(std::move(settings)) {}

  Saved save() const override { return {Scanner::kind, to_bytes(query_, settings_)}; }
  bool shares_splits() const override { return true; }
  std::unique_ptr<Operator> start(Operator& next, Runtime& /*runtime*/) const override {
    return std::make_unique<Scanner>(query_, settings_, next);
  }

  static void add_to(Registry& registry) {
    registry.add(Scanner::kind, [](std::string_view saved) {
      auto stage = std::make_shared<LogStage>(Query(), Settings());
      from_bytes(saved, stage->query_, stage->settings_);
      return stage;
    });
  }

 private:
  Query query_;
  Settings settings_;
};

template <class Scanner>
StagePointer log_stage(Query query, typename Scanner::Settings settings = {}) {
  return std::make_shared<LogStage<Scanner>>(std::move(query), std::move(settings));
}

}  // namespace finetooth
