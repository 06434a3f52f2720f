#include "cli/logs_command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "api/logs.hpp"
#include "cli/common_flags.hpp"
#include "cli/console.hpp"
#include "cli/logs_screen.hpp"
#include "cli/progress_bar.hpp"
#include "cli/verbatim_options.hpp"
#include "finetooth/error.hpp"
#include "logs/formats.hpp"

namespace finetooth {
namespace {

constexpr std::uint64_t rows_in_a_preview = 10;

template <class Value>
CLI::Option* add(CLI::App& command, const char* group, const char* flag, const char* value_name,
                 Value& value, const char* help) {
  CLI::Option* option = add_value(command, flag, value, help);
  if constexpr (std::is_arithmetic_v<Value> || std::same_as<Value, std::optional<std::uint64_t>>) {
    option->check([](const std::string& text) {
      const bool is_count = !text.empty() && text.size() < 19 &&
                            text.find_first_not_of("0123456789") == std::string::npos;
      return is_count ? "" : "'" + text + "' is not a whole number of 0 or more";
    });
  }
  return option->group(group)->option_text(value_name);
}

std::string log_format_choices() {
  std::string choices = "auto";
  for (std::uint8_t format = 0; LogFormat{format} != LogFormat::pattern; ++format) {
    choices.append("|").append(name_of(LogFormat{format}));
  }
  return choices;
}

void add_reading_flags(CLI::App& command, LogOptions& options) {
  const char* group = "Filters, all of which must hold";
  add(command, group, "--word", "W", options.words, "The line has this word, or these in a row");
  add(command, group, "--grep", "REGEX", options.grep, "The line has a match; RE2's syntax");
  command.add_flag("-i,--ignore-case", options.ignore_case, "For --grep")->group(group);
  command.add_flag("-F,--fixed-strings", options.fixed_strings, "--grep is plain text")
      ->group(group);
  add(command, group, "--where", "FIELD=VALUE", options.where,
      "Also != < <= > >=, and ~ or !~ for a regex");
  add(command, group, "--since", "TIME", options.since,
      "From this time, such as '2025-03-01 14:30'");
  add(command, group, "--until", "TIME", options.until, "Before this time");

  group = "Fields";
  add(command, group, "--log-format", "NAME", options.log_format,
      "auto (the default), plain, lustre, syslog, access, json, logfmt or app")
      ->type_name(log_format_choices());
  add(command, group, "--pattern", "REGEX", options.pattern,
      "A format of your own, as named groups");
  add(command, group, "--extract", "REGEX", options.extract, "More fields, from the message");
  add(command, group, "--timezone", "ZONE", options.timezone,
      "For times that name none. Default: UTC");
  add(command, group, "--year", "YEAR", options.year,
      "For times that name none. Default: by the file's age");
  add(command, "Input", "--encoding", "NAME", options.encoding,
      "Default: UTF-8, or by the byte order mark");
  command
      .add_option("--split-size", options.split_size,
                  "The part of a file that is one task. Default: 16M")
      ->group("Resources")
      ->option_text("SIZE")
      ->transform(CLI::AsSizeValue(false));
}

void add_verb_flags(LogVerb verb, CLI::App& command, LogOptions& options) {
  const char* group = "OPTIONS";
  if (verb == LogVerb::count || verb == LogVerb::timeline) {
    add(command, group, "--by", "FIELD,...", options.by, "Count for each value of these fields")
        ->delimiter(',')
        ->transform([](std::string name) { return CLI::detail::trim(name); });
  }
  if (verb == LogVerb::count || verb == LogVerb::words || verb == LogVerb::templates) {
    add(command, group, "--top", "N", options.top,
        verb == LogVerb::count ? "Only the largest groups" : "Default: 20; 0 for all");
  }
  if (verb == LogVerb::words) {
    add(command, group, "--min-length", "N", options.min_length, "In characters. Default: 3");
  } else if (verb == LogVerb::timeline) {
    add(command, group, "--every", "DURATION", options.every,
        "Such as 500ms, 1s, 5m, 2h or 1d. Default: to fit a screen");
  } else if (verb == LogVerb::parse) {
    command.add_flag("--templates", options.templates, "Add the column template_id");
  } else if (verb == LogVerb::show) {
    const auto context = std::make_shared<std::uint64_t>();
    const auto* after =
        add(command, group, "-A,--after-context", "N", options.after, "Lines after each match");
    const auto* before =
        add(command, group, "-B,--before-context", "N", options.before, "Lines before each match");
    add(command, group, "-C,--context", "N", *context, "Lines on both sides");
    command.parse_complete_callback([=, &options] {
      if (after->empty()) options.after = *context;
      if (before->empty()) options.before = *context;
    });
    add(command, group, "--limit", "N", options.limit, "Stop after this many matches");
    add(command, group, "--sort", "time", options.sort, "Interleave the files by time");
    command.add_flag("-n,--line-number", options.line_numbers, "Print each line's number");
  }
}

/// A reader that leaves, as `head` does, ends the job only if no file is waiting for the rest.
class RowPrinter final : public Sink {
 public:
  explicit RowPrinter(bool job_goes_on) : job_goes_on_(job_goes_on) {}

  void write(std::string_view bytes) override {
    try {
      if (!reader_left_) out_.write(bytes);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::cancelled || !job_goes_on_) throw;
      reader_left_ = true;
    }
  }

 private:
  StandardOutput out_;
  bool job_goes_on_;
  bool reader_left_ = false;
};

ExitStatus run_verb(LogVerb verb, const CommonFlags& flags, LogOptions options) {
  flags.copy_to(options);

  RowPrinter out(!flags.outputs.empty());
  LogFront front;
  if (streams_rows(verb) && flags.format) {
    front.rows.files.push_back({*flags.format, &out});
  } else if (verb == LogVerb::show && flags.outputs.empty()) {
    front.rows.plain_text = &out;
  } else if (verb == LogVerb::parse && flags.outputs.empty()) {
    front.rows.rows_to_keep = rows_in_a_preview;
  }
  const bool prints_as_it_goes = !front.rows.files.empty() || front.rows.plain_text != nullptr;
  const LogResult result = [&] {
    const std::unique_ptr<Cluster> cluster = flags.connect();
    front.cluster = cluster.get();
    ProgressBar bar;
    if (!prints_as_it_goes) options.run.on_progress = bar.callback();
    return run_logs(verb, options, front);
  }();

  try {
    if (flags.dry_run) {
      out.write(describe_dry_run(result.files, result.bytes, result.skipped));
    } else if (!flags.format && !prints_as_it_goes) {
      print_log_result(verb, result, options, stdout_style(), out);
    } else if (!prints_as_it_goes) {
      Runtime runtime(flags.run);
      write_table(result.table, *flags.format, out, runtime);
    }
  } catch (const Error& error) {
    // A damaged file is still reported when the reader of the rows has left.
    if (error.kind() != ErrorKind::cancelled || *flags.run.cancel) throw;
  }
  if (result.lines_without_time > 0) print_message(describe_untimed_lines(result));
  print_gaps(result.gaps);
  return result.gaps.empty() ? ExitStatus::complete : ExitStatus::incomplete;
}

}  // namespace

void add_logs_command(CLI::App& app, const ConnectCluster& connect, ExitStatus& status) {
  CLI::App& logs = *app.add_subcommand("logs", "Count, search and summarise logs of any size");
  logs.require_subcommand(1);
  logs.footer(
      "A PATH of - is standard input. Compressed files are read as they are.\n\n"
      "Examples:\n"
      "  finetooth logs summary lustre_debug.out\n"
      "  finetooth logs count s3://bucket/logs/ --by level\n"
      "  tail -n 1000 access.log | finetooth logs count - --by status");

  const auto add_verb = [&](LogVerb verb, const char* name, const char* help,
                            std::initializer_list<const char*> examples) {
    CLI::App& command = *logs.add_subcommand(name, help);
    const auto flags = std::make_shared<CommonFlags>();
    const auto options = std::make_shared<LogOptions>();
    add_verb_flags(verb, command, *options);
    add_reading_flags(command, *options);
    flags->add_to(command);
    flags->add_cluster_to(command, connect);
    std::string footer = "Examples:";
    for (const char* each : examples) footer += fmt::format("\n  finetooth logs {} {}", name, each);
    command.footer(footer);
    command.callback(
        [verb, flags, options, &status] { status = run_verb(verb, *flags, *options); });
  };
  using enum LogVerb;
  add_verb(summary, "summary", "What happened, when, and who was behind it",
           {"lustre_debug.out -o summary.html", "logs/ --since '2025-03-01 14:30'"});
  add_verb(count, "count", "How many lines match, in all or by field",
           {"lustre_debug.out --word mfd --by function",
            "access.log --where 'status>=500' --by path --top 10"});
  add_verb(words, "words", "The most frequent words",
           {"logs/ --top 50", "lustre_debug.out --where 'level>=warning' --min-length 5"});
  add_verb(show, "show", "The matching lines",
           {"logs/ --where 'level>=error' --sort time", "lustre_debug.out --word LBUG -B 20"});
  add_verb(templates, "templates", "The kinds of message, with <*> for what varies",
           {"app.log.gz", "logs/ --top 0 -o templates.csv"});
  add_verb(timeline, "timeline", "Lines over time",
           {"access.log --every 1m --by status", "lustre_debug.out --grep 'evict|timed out'"});
  add_verb(parse, "parse", "One typed row for each line",
           {"lustre_debug.out -o lines.parquet",
            "app.log.gz --extract 'request (?P<request>[0-9]+)' --format jsonl"});
}

}  // namespace finetooth
