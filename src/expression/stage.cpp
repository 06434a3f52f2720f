#include "expression/stage.hpp"

#include "expression/machine.hpp"
#include "text/prefilter.hpp"
#include "text/words.hpp"

namespace finetooth::expression {
namespace {

struct Settings {
  Program program;
  Layout input;
  Layout output;
  Fallback fallback;
  SortKeys& sort_keys;
};

class ProgramOperator final : public Operator {
 public:
  ProgramOperator(const Settings& settings, Operator& next)
      : settings_(settings),
        next_(next),
        machine_(settings.program),
        out_(settings.output, next, settings.sort_keys),
        splitter_(settings.program.counts_words_from) {
    if (!settings.program.line_filter.empty()) {
      prefilter_ = Prefilter(Regex(settings.program.line_filter, "the line filter", true));
      prefilter_.pass_all_beyond_ascii();
    }
  }

  void push(const Batch& batch) override {
    flushed([&] {
      for (std::size_t i = 0; i < batch.size(); ++i) {
        machine_.arena().clear();
        bool met_foreign = false;
        const Value item = item_from(settings_.input, batch.keys[i], batch.value(i),
                                     machine_.arena(), met_foreign);
        run(met_foreign ? Value() : item, batch.keys[i], batch.value(i));
      }
    });
  }

  void push_text(const TextBlock& block) override {
    flushed([&] {
      if (settings_.program.counts_words_from > 0 && settings_.output == Layout::counts) {
        return count_words(block);
      }
      prefilter_.find_lines(block, lines_);
      for (const std::string_view line : lines_) {
        machine_.arena().clear();
        run(Value::of_text(line, block.ascii || find_non_ascii(line) == line.size()), line, {});
      }
    });
  }

 private:
  template <class Work>
  void flushed(const Work& work) {
    try {
      work();
    } catch (...) {
      // A take may be content with the items before the one that failed.
      out_.flush();
      throw;
    }
    out_.flush();
  }

  void run(const Value& item, std::string_view key, std::string_view value) {
    machine_.argument(0) = item;
    if (item.declined() || !machine_.run()) return settings_.fallback(key, value, out_);
    for (const Value& result : machine_.results()) out_.write(result);
  }

  /// Lines beyond ASCII go to Python, whose Unicode tables may be older than the splitter's.
  void count_words(const TextBlock& block) {
    const WordSplitter::Take take = [this](auto words) { next_.push({words}); };
    std::string_view text = block.text;
    for (std::size_t at = 0; !block.ascii && (at = find_non_ascii(text)) < text.size();) {
      const std::size_t begin = text.rfind('\n', at) + 1;
      const std::size_t end = text.find('\n', at);
      splitter_.split(text.substr(0, begin), take);
      settings_.fallback(text.substr(begin, end - begin), {}, out_);
      text.remove_prefix(end + 1);
    }
    splitter_.split(text, take);
  }

  const Settings& settings_;
  Operator& next_;
  Machine machine_;
  RecordWriter out_;
  Prefilter prefilter_;
  WordSplitter splitter_;
  std::vector<std::string_view> lines_;
};

class ProgramStage final : public Stage {
 public:
  explicit ProgramStage(Settings settings) : settings_(std::move(settings)) {}

  std::unique_ptr<Operator> start(Operator& next, Runtime& /*runtime*/) const override {
    return std::make_unique<ProgramOperator>(settings_, next);
  }

 private:
  Settings settings_;
};

class ProgramCombiner final : public Combiner {
 public:
  explicit ProgramCombiner(const Program& program) : machine_(program) {}

  void fold(std::string& total, std::string_view next) const override {
    if (!merge(total, next)) total += next;
  }

 private:
  /// A total that grows with each value would be decoded again for each.
  static constexpr std::size_t longest_total = 4096;

  bool merge(std::string& total, std::string_view next) const {
    if (total.size() > longest_total) return false;
    Arena& arena = machine_.arena();
    arena.clear();
    bool met_foreign = false;
    std::string_view rest = arena.copy_of(total, false).text();
    const Entry first = take_entry(rest, arena, met_foreign);
    if (!rest.empty() || first.fit == KeyFit::approximate) return false;
    const Entry second = take_entry(next, arena, met_foreign);
    if (!next.empty() || met_foreign || second.fit == KeyFit::approximate) return false;

    machine_.argument(0) = first.value;
    machine_.argument(1) = second.value;
    if (!machine_.run()) return false;
    merged_.assign(first.head);
    append_value(machine_.results().front(), merged_);
    total = merged_.view();
    return true;
  }

  mutable Machine machine_;
  mutable ByteBuffer merged_;
};

}  // namespace

StagePointer program_stage(Program program, Layout input, Layout output, Fallback fallback,
                           SortKeys& sort_keys) {
  return std::make_shared<ProgramStage>(
      Settings{std::move(program), input, output, std::move(fallback), sort_keys});
}

CombinerPointer program_combiner(const Program& program) {
  return std::make_shared<ProgramCombiner>(program);
}

}  // namespace finetooth::expression
