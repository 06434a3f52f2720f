#include "logs/job.hpp"

#include <set>

#include "base/near_matches.hpp"
#include "base/serial.hpp"
#include "logs/line_cursor.hpp"
#include "logs/lustre.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

constexpr std::uint64_t sample_for_names = 256 << 10;

Query query_of(const LogOptions& options) {
  if (options.year < 0 || options.year > 9999) fail(ErrorKind::usage, "--year must be 1 to 9999");
  Query query{options.pattern,     options.extract,      portable_zone_name(options.timezone),
              options.year,        options.words,        options.grep,
              options.ignore_case, options.fixed_strings};
  for (const std::string& text : options.where)
    query.conditions.push_back(Condition::from_text(text));
  const auto add_bound = [&](const char* flag, const std::string& time, Condition::Test test) {
    if (time.empty()) return;
    Calendar(query.timezone, options.year).time_typed_for(flag, time);
    query.conditions.push_back({"time", test, time});
  };
  add_bound("--since", options.since, Condition::Test::greater_or_equal);
  add_bound("--until", options.until, Condition::Test::less);

  LineCursor checked(query);
  for (const LogField& field : checked.extracted_fields()) checked.bind(field.name);
  return query;
}

FramingSettings framing_of(const LogOptions& options) {
  const std::optional<LogFormat> format = log_format_named(options.log_format);
  if (options.pattern.empty()) return {format};
  if (format) fail(ErrorKind::usage, "give --pattern or --log-format, not both");
  make_parser(LogFormat::pattern, options.pattern);
  return {LogFormat::pattern, options.pattern};
}

std::string_view skip_reason(std::string_view name) {
  return name.ends_with(".html") || name.ends_with(".parquet") ? "page or table" : "";
}

/// A line's position has 24 bits for its split.
void check_split_count(const std::vector<FileEntry>& files, std::uint64_t split_size) {
  std::uint64_t most = 0;
  for (const FileEntry& file : files) most += file.size / split_size + 1;
  if (most >= 1 << 24)
    fail(ErrorKind::usage, "more than 16 million splits: raise --split-size, or give fewer files");
}

void check_lustre_bits(const Query& query) {
  for (const auto& [field, test, value] : query.conditions) {
    const std::vector<std::string> names = lustre_bit_names(field);
    const bool asks_equality = test == Condition::Test::equal || test == Condition::Test::not_equal;
    if (asks_equality && !names.empty() && !value.empty() && !lustre_bits_named(field, value)) {
      fail(ErrorKind::usage, "--where: Lustre has no {} '{}'; {}", field, value,
           suggest_from(names, value));
    }
  }
}

}  // namespace

LogJob::LogJob(const LogOptions& options, Engine& engine)
    : options_(options),
      engine_(engine),
      framing_(framing_of(options)),
      query_(query_of(options)),
      files_(std::make_shared<TextFiles>(options.inputs, engine.runtime())) {
  if (options.split_size == 0) fail(ErrorKind::usage, "--split-size must be at least 1");
  listing_ = files_->list(skip_reason);
}

Plan LogJob::text(const Reading& reading) {
  std::vector<std::string> names = reading.fields;
  for (const Condition& condition : query_.conditions) names.push_back(condition.field);
  const auto is_named = [&](std::string_view name) { return std::erase(names, name) > 0; };
  const bool names_line_number = is_named("line_number");
  is_named("file");

  promptly_ = reading.promptly;
  FramingSettings framing = framing_;
  framing.needs_fields = reads_fields_ = reading.needs_records || !names.empty();
  TextInput text{.options = {.encoding = options_.encoding,
                             .anonymous = options_.inputs.anonymous,
                             .promptly = reading.promptly,
                             .read_again = reading.read_again},
                 .framing = log_framing(framing),
                 .files = files_};
  text.options.block_size = std::min(text.options.block_size, options_.split_size);
  check_split_count(listing_.files, options_.split_size);
  text.splits =
      files_->split(listing_.files, options_.split_size, text.options, text.framing.get());
  splits_ = text.splits;

  if (reading.numbers_in_order ? !engine_.is_local()
                               : reading.numbers_in_any_order || names_line_number) {
    engine_.number_lines(text);
  }
  check_fields(std::move(names), text);
  return Plan::of_text(std::move(text));
}

bool LogJob::sample(std::uint64_t bytes_per_file,
                    const std::function<bool(const TextBlock&)>& look) {
  const auto framing = log_framing(framing_);
  const TextOptions options{
      .encoding = options_.encoding, .block_size = bytes_per_file, .promptly = promptly_};
  std::vector<BlockMemory> memory(64);
  bool saw_all = true;
  std::vector<Split> wholes;
  wholes.reserve(listing_.files.size());
  for (const FileEntry& file : listing_.files) wholes.push_back({.file = file, .end = file.size});
  files_->reading_ahead(wholes, [&] {
    // Few at first, since the first file often settles the matter.
    std::size_t at_once = 1;
    for (std::span rest(wholes); !rest.empty(); at_once = std::min(2 * at_once, memory.size())) {
      engine_.runtime().throw_if_cancelled();
      std::vector<std::optional<TextBlock>> blocks(std::min(at_once, rest.size()));
      engine_.runtime().pool().for_each_index(blocks.size(), [&](std::size_t i) {
        blocks[i] = files_->sample(rest[i], options, framing.get(), memory[i]);
      });
      rest = rest.subspan(blocks.size());
      for (const std::optional<TextBlock>& block : blocks) {
        const bool goes_on = !block || look(*block);
        saw_all &= goes_on && (!block || block->ends_split);
        if (!goes_on) return;
      }
    }
  });
  return saw_all;
}

void LogJob::check_fields(std::vector<std::string> names, TextInput& text) {
  LineCursor lines(query_.without_filters());
  std::set<std::string> known = {"file", "line_number", "time", "level", "message"};
  for (const LogField& field : lines.extracted_fields()) known.insert(field.name);
  const auto all_are_known = [&] {
    std::erase_if(names, [&](const std::string& name) { return known.contains(name); });
    return names.empty();
  };
  if (all_are_known()) return;

  std::set<LogFormat> formats;
  const auto add_format = [&](LogFormat format) {
    if (!formats.insert(format).second) return;
    const auto parser = make_parser(format, query_.pattern);
    for (const LogField& field : parser->fields()) known.insert(field.name);
    if (format == LogFormat::lustre) check_lustre_bits(query_);
  };
  if (framing_.format && !is_open(*framing_.format)) {
    add_format(*framing_.format);
  } else {
    std::vector<Parser::Entry> entries;
    sample(sample_for_names, [&](const TextBlock& block) {
      lines.start(block);
      add_format(lines.format());
      while (is_open(lines.format()) && !all_are_known() && lines.next()) {
        lines.list_entries(entries);
        for (const Parser::Entry& entry : entries) known.emplace(entry.name);
      }
      return !all_are_known();
    });
  }
  // Input with no lines has no format to speak against a name.
  if (all_are_known() || formats.empty()) return;

  for (const std::string& name : names) {
    if (std::ranges::any_of(formats, is_open) && some_line_has(name, text)) continue;
    std::string read_as;
    for (const LogFormat format : formats)
      (read_as += read_as.empty() ? "" : " and ") += name_of(format);
    fail(ErrorKind::usage, "unknown field '{}' (the format is {}); {}", name, read_as,
         suggest_from({known.begin(), known.end()}, name));
  }
}

bool LogJob::some_line_has(const std::string& name, TextInput& text) {
  Query query = query_.without_filters();
  query.conditions.push_back({name, Condition::Test::matches, ""});
  TextInput again = text;
  again.options.read_again = true;
  bool found = false;
  engine_.for_each(
      Plan::of_text(std::move(again)).then(matching_lines_stage(std::move(query))),
      [&](std::string_view, std::string_view) { found = true; }, 1);
  return found;
}

std::uint64_t LogJob::lines_read() const {
  std::uint64_t lines = 0;
  for (const SplitReport& report : engine_.split_reports()) lines += report.lines;
  return lines;
}

std::vector<std::string> LogJob::formats_read() const {
  if (!reads_fields_) return {};
  std::set<int> dialects;
  for (const SplitReport& report : engine_.split_reports()) dialects.insert(report.dialect);
  std::vector<std::string> names;
  for (const int dialect : dialects) {
    if (dialect >= 0) names.emplace_back(name_of(static_cast<LogFormat>(dialect)));
  }
  return names;
}

LogPlace LogJob::place_of(std::uint64_t position) const {
  std::size_t split = position >> 40;
  LogPlace place{splits_.at(split).file.path, position - (std::uint64_t{split} << 40) + 1};
  while (splits_[split].begin > 0) place.line_number += engine_.split_reports()[--split].lines;
  return place;
}

void register_log_parts(Registry& registry) {
  registry.add("logs.framing", [](std::string_view saved) {
    return log_framing(from_bytes<FramingSettings>(saved));
  });
  for (const auto add : {register_count, register_words, register_show, register_parse,
                         register_templates, register_summary, register_lead_up}) {
    add(registry);
  }
}

}  // namespace finetooth
