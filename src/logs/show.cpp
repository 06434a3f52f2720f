#include <deque>

#include "base/printable.hpp"
#include "dataset/stages.hpp"
#include "finetooth/codec.hpp"
#include "logs/log_stage.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

/// A record's value is this, the line, and the message if that is not the end of the line.
struct LineHeader {
  std::uint64_t line_number;
  std::uint64_t line_size;
  /// Counted from the end of the value.
  std::uint64_t message_size;
  Time time;
  std::uint32_t file_index;
  Level level;
  bool has_time;
  bool has_level;
  bool matches;
};

/// Emits the matching lines, those around them, and those at the edges of its block, which may be
/// the context of a match in another.
class LineFinder final : public LineOperator {
 public:
  static constexpr const char* kind = "logs.show";
  struct Settings {
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    bool with_fields = false;
    bool keyed_by_time = false;

    void serialize(auto& archive) { archive(before, after, with_fields, keyed_by_time); }
  };

  LineFinder(const Query& query, const Settings& settings, Operator& next)
      : LineOperator(query, next), settings_(settings) {}

 private:
  void scan() override {
    if (settings_.before == 0 && settings_.after == 0) {
      while (lines().next()) emit(true);
      return;
    }
    matches_.clear();
    while (lines().next())
      matches_.push_back(lines().lines_before() - lines().block().lines_before);
    split_lines(lines().block().text, all_lines_);
    // The block's end counts as a match, and so does the line above its first.
    matches_.push_back(all_lines_.size());
    std::uint64_t since_match = 0;
    auto next_match = matches_.begin();
    for (std::size_t i = 0; i < all_lines_.size(); ++i) {
      const bool matches = i == *next_match;
      if (matches || since_match < settings_.after || *next_match - i <= settings_.before) {
        lines().move_to(all_lines_[i]);
        emit(matches);
      }
      since_match = matches ? 0 : since_match + 1;
      next_match += matches ? 1 : 0;
    }
  }

  void emit(bool matches) {
    const TextBlock& block = lines().block();
    const std::string_view line = lines().line();
    LineHeader header{.line_number = block.lines_before_split + lines().lines_before() + 1,
                      .line_size = line.size(),
                      .file_index = block.split->file_index,
                      .matches = matches};
    std::string_view message;
    if (settings_.with_fields || settings_.keyed_by_time) {
      const std::optional<Time> time = lines().time();
      header.time = time.value_or(INT64_MAX);
      header.has_time = time.has_value();
    }
    if (settings_.with_fields) {
      const std::optional<Level> level = lines().level();
      message = lines().message();
      header.message_size = message.size();
      header.level = level.value_or(Level::trace);
      header.has_level = level.has_value();
    }
    key_.clear();
    if (settings_.keyed_by_time) {
      Codec<Time>::write(header.time, key_);
      append_sortable(position(), key_);
    }
    value_.assign(raw_bytes(header));
    value_.append(line);
    if (!line.ends_with(message)) value_.append(message);
    out().emit(key_, value_.view());
  }

  const Settings& settings_;
  std::vector<std::size_t> matches_;
  std::vector<std::string_view> all_lines_;
  std::string key_;
  ByteBuffer value_;
};

/// Passes on the matches, up to the limit, and of the other lines those in their context.
class ContextFilter {
 public:
  /// The record has read_slack after it.
  using Take = std::function<void(std::string_view record)>;
  ContextFilter(const LogOptions& options, Take take)
      : options_(options), take_(std::move(take)), room_(or_no_limit(options.limit)) {}

  /// Returns whether more lines are wanted.
  bool add(std::string_view record) {
    const auto header = header_of(record);
    if (header.file_index != file_index_) {
      file_index_ = header.file_index;
      above_.clear();
      shown_until_ = 0;
    }
    if (header.matches && room_ > 0) {
      for (const ByteBuffer& kept : above_) {
        const std::string_view earlier = kept.view();
        if (header.line_number - header_of(earlier).line_number <= options_.before) take_(earlier);
      }
      above_.clear();
      take_(record);
      ++matched;
      --room_;
      shown_until_ = header.line_number + options_.after;
    } else if (header.line_number <= shown_until_) {
      take_(record);
    } else {
      above_.emplace_back(record);
      if (above_.size() > options_.before) above_.pop_front();
    }
    return room_ > 0 || header.line_number < shown_until_;
  }

  static LineHeader header_of(std::string_view record) { return take_raw<LineHeader>(record); }

  std::uint64_t matched = 0;

 private:
  const LogOptions& options_;
  Take take_;
  std::uint64_t room_;
  std::uint32_t file_index_ = 0;
  std::deque<ByteBuffer> above_;
  std::uint64_t shown_until_ = 0;
};

/// As grep prints, but with no control character other than the tab.
class PlainTextPrinter {
 public:
  PlainTextPrinter(const LogJob& job, Sink& sink) : job_(job), sink_(sink) {}

  void add(const LineHeader& header, std::string_view line) {
    const LogOptions& options = job_.options();
    const std::pair place(header.file_index, header.line_number);
    if ((options.before > 0 || options.after > 0) && expected_ && place != expected_)
      text_ += "--\n";
    expected_ = {place.first, place.second + 1};

    const char mark = header.matches ? ':' : '-';
    if (job_.listing().files.size() > 1) {
      append_safely(job_.listing().files[header.file_index].path, false);
      text_ += mark;
    }
    if (options.line_numbers) (text_ += std::to_string(header.line_number)) += mark;
    append_safely(line, true);
    text_ += '\n';
  }

  void flush() {
    sink_.write(text_);
    text_.clear();
  }

 private:
  void append_safely(std::string_view text, bool is_padded) {
    if (is_padded && find_unprintable(text) == text.size()) {
      text_ += text;
      return;
    }
    for (TextCursor in(text); !in.at_end();) {
      text_ += printable(in.take_until('\t'));
      if (in.skip('\t')) text_ += '\t';
    }
  }

  const LogJob& job_;
  Sink& sink_;
  std::string text_;
  std::optional<std::pair<std::uint32_t, std::uint64_t>> expected_;
};

}  // namespace

void register_show(Registry& registry) { LogStage<LineFinder>::add_to(registry); }

void show_lines(LogJob& job, const RowTargets& targets, LogResult& result) {
  const LogOptions& options = job.options();
  const bool sorted = options.sort == "time";
  const bool has_context = options.before > 0 || options.after > 0;
  if (!sorted && !options.sort.empty()) fail(ErrorKind::usage, "--sort takes only 'time'");
  if (sorted && has_context) fail(ErrorKind::usage, "-A, -B and -C cannot go with --sort time");
  const bool needs_rows = !targets.files.empty() || targets.rows_to_keep > 0;

  using enum ColumnType;
  std::vector<Column> columns = {{"file", text},  {"line_number", integer}, {"time", timestamp},
                                 {"level", text}, {"message", text},        {"line", text}};
  if (has_context) columns.push_back({"match", boolean});
  const RowLayout layout(columns, targets);
  Plan plan = job.text({.needs_records = needs_rows || sorted,
                        .numbers_in_order = !sorted,
                        .numbers_in_any_order = needs_rows || options.line_numbers,
                        .promptly = !sorted})
                  .then(log_stage<LineFinder>(job.query(),
                                              {options.before, options.after, needs_rows, sorted}));
  if (sorted)
    plan = plan.sort_by_key(false, Plan::Order::any).limited_to(or_no_limit(options.limit));

  RowEncoder encoder(layout);
  RowWriter writer(layout, targets, job.engine().store());
  const auto write_rows = [&] { encoder.flush(std::bind_front(&RowWriter::write, &writer)); };
  std::optional<PlainTextPrinter> printer;
  if (targets.plain_text != nullptr) printer.emplace(job, *targets.plain_text);
  ContextFilter filter(options, [&](std::string_view rest) {
    const auto header = take_raw<LineHeader>(rest);
    const std::string_view line = rest.substr(0, header.line_size);
    if (printer) printer->add(header, line);
    if (!needs_rows) return;
    const std::array row = {Value::of_text(job.listing().files[header.file_index].path),
                            Value::of_integer(header.line_number),
                            header.has_time ? Value::of_time(header.time) : Value(),
                            header.has_level ? Value::of_level(header.level) : Value(),
                            Value::of_text(rest.substr(rest.size() - header.message_size)),
                            Value::of_text(line),
                            Value{Value::Kind::boolean, header.matches ? 1 : 0}};
    encoder.add(std::span(row).first(columns.size()));
    if (encoder.row_count() == 2048) write_rows();
  });
  // Parquet pages must not depend on how the lines happen to arrive.
  const bool writes_promptly = std::ranges::count(layout.formats, Format::parquet) == 0;
  job.engine().for_each_batch(plan, [&](const Batch& batch) {
    bool wants_more = true;
    for (std::size_t i = 0; i < batch.size() && wants_more; ++i)
      wants_more = filter.add(batch.value(i));
    if (printer) printer->flush();
    if (writes_promptly) write_rows();
    return wants_more;
  });
  write_rows();
  result.table = std::move(writer).finish();
  result.matched = filter.matched;
}

}  // namespace finetooth
