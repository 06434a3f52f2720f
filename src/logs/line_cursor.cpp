#include "logs/line_cursor.hpp"

#include "base/printable.hpp"

namespace finetooth {
namespace {

void join_words(WordSplitter& splitter, std::string_view text, std::string& joined) {
  joined = " ";
  splitter.split(text, [&](std::span<const std::string_view> words) {
    for (const std::string_view word : words) joined.append(word) += ' ';
  });
}

std::string longest_word(std::string_view joined) {
  std::string_view longest;
  for (TextCursor in(joined); in.skip(' ');) {
    const std::string_view word = in.take_until(' ');
    if (word.size() > longest.size()) longest = word;
  }
  return std::string(longest);
}

}  // namespace

LineCursor::LineCursor(const Query& query)
    : pattern_(query.pattern), calendar_(query.timezone, query.year) {
  for (const std::string& regex : query.extract) extracts_.push_back({{regex, "--extract"}});

  std::optional<std::size_t> answered_by_prefilter;
  const auto consider = [&](Prefilter candidate) {
    if (candidate.strength() <= prefilter_.strength()) return;
    prefilter_ = std::move(candidate);
    answered_by_prefilter =
        prefilter_.is_exact() ? std::optional(regexes_.size() - 1) : std::nullopt;
  };
  for (const std::string& pattern : query.grep) {
    consider(Prefilter(
        regexes_.emplace_back(pattern, "--grep", query.ignore_case, query.fixed_strings)));
  }
  for (const std::string& word : query.words) {
    join_words(splitter_, ByteBuffer(to_valid_utf8(word)).view(), phrases_.emplace_back());
    if (phrases_.back() == " ") {
      fail(ErrorKind::usage, "--word '{}' holds no word; search for it with --grep and -F", word);
    }
    consider(Prefilter(longest_word(phrases_.back())));
  }
  if (answered_by_prefilter) regexes_.erase(regexes_.begin() + *answered_by_prefilter);

  for (const Condition& condition : query.conditions) {
    conditions_.push_back({bind(condition.field), {condition, calendar_}});
  }
}

std::size_t LineCursor::bind(const std::string& name) {
  static constexpr auto common =
      std::to_array<std::string_view>({"file", "line_number", "time", "level", "message"});
  Binding& binding = bindings_.emplace_back(
      name, static_cast<Source>(std::ranges::find(common, name) - common.begin()));
  for (std::size_t i = 0; i < extracts_.size(); ++i) {
    if (const int field = extracts_[i].groups.find(name); field >= 0) {
      binding.extracted.emplace_back(i, field);
    }
  }
  if (!binding.extracted.empty() && binding.source != Source::format) {
    fail(ErrorKind::usage, "--extract cannot replace the field {}; --pattern can", name);
  }
  return bindings_.size() - 1;
}

std::vector<LogField> LineCursor::extracted_fields() const {
  std::vector<LogField> fields;
  for (const Extract& extract : extracts_) {
    std::ranges::copy(extract.groups.fields(), std::back_inserter(fields));
  }
  return fields;
}

void LineCursor::start(const TextBlock& block) {
  block_ = block;
  may_be_untidy_ = block.has_control || !block.ascii;
  parsers_ = &parsers_by_format_.at(block.dialect);
  if (!parsers_->current) {
    parsers_->current = make_parser(format(), pattern_);
    parsers_->spare = make_parser(format(), pattern_);
  }
  for (std::size_t i = parsers_->field_indices.size(); i < bindings_.size(); ++i) {
    parsers_->spare->find_field(bindings_[i].name);
    parsers_->field_indices.push_back(parsers_->current->find_field(bindings_[i].name));
  }
  calendar_.set_file_time(block.split->file.modified_ns / 1000);
  for (Extract& extract : extracts_) extract.searched_line = nullptr;
  resolved_to_ = nullptr;
  counted_to_ = block.text.data();
  lines_counted_ = block.lines_before;
  prefilter_.find_lines(block, candidates_);
  next_candidate_ = 0;
}

bool LineCursor::next() {
  while (next_candidate_ < candidates_.size()) {
    move_to(candidates_[next_candidate_++]);
    if (passes_filters()) return true;
  }
  return false;
}

inline bool LineCursor::passes_filters() {
  for (const Regex& regex : regexes_) {
    if (!regex.is_in(line_)) return false;
  }
  for (auto& [bound, test] : conditions_) {
    const Value value = field(bound);
    if (!test.holds(value, format() == LogFormat::lustre && value.integer != 0)) return false;
  }
  if (phrases_.empty() || has_words(line_)) return true;
  // A colour code ends in a letter, which runs into the word that it colours.
  return block_.has_control && has_words(tidied(line_, scratch_));
}

bool LineCursor::has_words(std::string_view line) {
  join_words(splitter_, line, line_words_);
  return std::ranges::all_of(phrases_, [&](const std::string& phrase) {
    return ::memmem(line_words_.data(), line_words_.size(), phrase.data(), phrase.size()) !=
           nullptr;
  });
}

std::uint64_t LineCursor::lines_before() {
  if (candidates_.size() == block_.line_count && next_candidate_ > 0 &&
      candidates_[next_candidate_ - 1].data() == line_.data()) {
    return block_.lines_before + next_candidate_ - 1;
  }
  if (line_.data() < counted_to_) {
    counted_to_ = block_.text.data();
    lines_counted_ = block_.lines_before;
  }
  lines_counted_ += survey_bytes({std::exchange(counted_to_, line_.data()), line_.data()}).newlines;
  return lines_counted_;
}

inline bool LineCursor::try_start_record(std::string_view line, bool may_be_untidy) {
  if (may_be_untidy ? parsers_->spare->parse_untidy(line) : parsers_->spare->parse(line)) {
    std::swap(parsers_->current, parsers_->spare);
    has_record_ = true;
    return true;
  }
  if (continues_record(format(), may_be_untidy ? tidied(line, scratch_) : line)) return false;
  has_record_ = false;
  return true;
}

LineCursor::Kind LineCursor::resolve() {
  const char* const resolved = std::exchange(resolved_to_, line_.data() + line_.size() + 1);
  if (try_start_record(line_, may_be_untidy_))
    return *(kind_ = has_record_ ? Kind::record : Kind::unparsed);

  // Looks upwards for its record, though no further than the last line whose record is known.
  const bool known_above = resolved != nullptr && resolved <= line_.data();
  bool found = false;
  for (std::string_view above(known_above ? resolved : block_.text.data(), line_.data());
       !found && !above.empty();) {
    found = try_start_record(take_last_line(above), may_be_untidy_);
  }
  if (!found && !known_above) {
    has_record_ = false;
    if (!block_.record_above.empty()) try_start_record(block_.record_above, true);
  }
  return *(kind_ = has_record_ ? Kind::continuation : Kind::unparsed);
}

Value LineCursor::field(std::size_t bound) {
  const Binding& binding = bindings_[bound];
  if (!binding.extracted.empty()) [[unlikely]] {
    if (const Value value = extracted_field(binding); !value.is_missing()) return value;
  }
  return own_field(bound);
}

inline Value LineCursor::own_field(std::size_t bound) {
  switch (bindings_[bound].source) {
    case Source::file:
      return Value::of_text(block_.split->file.path);
    case Source::line_number:
      return Value::of_integer(block_.lines_before_split + lines_before() + 1);
    case Source::time:
      return Value::of_time(time());
    case Source::level:
      return Value::of_level(level());
    case Source::message:
      return Value::of_text(message());
    case Source::format:
      break;
  }
  const int index = parsers_->field_indices[bound];
  return index >= 0 && record() != nullptr ? record()->field(index) : Value();
}

Value LineCursor::extracted_field(const Binding& binding) {
  for (const auto& [index, field] : binding.extracted) {
    Extract& extract = extracts_[index];
    if (std::exchange(extract.searched_line, line_.data()) != line_.data()) {
      extract.found = extract.groups.search(message()) ||
                      (kind() == Kind::continuation && extract.groups.search(record()->message()));
    }
    if (!extract.found) continue;
    if (const Value value = extract.groups.value(field); !value.is_missing()) return value;
  }
  return {};
}

void LineCursor::list_entries(std::vector<Parser::Entry>& entries) {
  entries.clear();
  if (record() != nullptr) record()->list_entries(calendar_, entries);
}

}  // namespace finetooth
