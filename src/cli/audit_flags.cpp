#include "cli/audit_flags.hpp"

#include <CLI/CLI.hpp>

#include "cli/verbatim_options.hpp"
#include "finetooth/error.hpp"
#include "triage/finding.hpp"

namespace finetooth {
namespace {

/// "a, b" is two names; a comma between backticks is part of one.
void add_names(std::string_view list, std::vector<std::string>& names) {
  std::string name;
  bool quoted = false;
  const auto end_name = [&] {
    if (!CLI::detail::trim(name).empty()) names.push_back(name);
    name.clear();
  };
  const std::size_t count_before = names.size();
  for (const char c : list) {
    quoted ^= c == '`';
    if (c == ',' && !quoted) {
      end_name();
    } else {
      name += c;
    }
  }
  end_name();
  if (names.size() == count_before) throw Error(ErrorKind::usage, "a column name is empty");
}

void add_triage_flags(CLI::App& command, TriageOptions& options) {
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    // An unset shell variable must not quietly switch a check off.
    const auto not_empty = [](const std::string& text) {
      return text.empty() ? "it is empty" : "";
    };
    add_value(command, flag, target, help)->check(not_empty)->option_text(value)->group("Findings");
  };
  add("--rules", options.rules, "FILE", "Also check the rules in this TOML file");
  add("--suggest-rules", options.suggest_rules, "FILE", "Write rules that the healthy files keep");
  add("--baseline", options.baseline, "FILE", "Fail only on findings that this earlier file lacks");
  add("--focus", options.focus, "GLOB", "Compare all files, but fail only on these");
  add("--ignore", options.ignore, "KIND[:COLUMN]", "Drop these findings");
  command.get_option("--ignore")->type_name(CLI::detail::join(finding_kind_names(), "|"));
}

}  // namespace

void add_scan_flags(CLI::App& command, AuditOptions& options) {
  command.add_flag("--all-files", options.all_files, "In a Delta table, also the files not live")
      ->group("Input");
  command.add_option("--cache", options.cache, "Keep results here, and read only changed files")
      ->option_text("FILE")
      ->group("Input");
  command
      .add_option_function<std::string>(
          "--shard", [&options](const std::string& text) { options.shard = Shard::parse(text); },
          "Scan one of N shares into --cache, for `finetooth merge`; I is from 0")
      ->excludes("--format")
      ->excludes("--list-bad")
      ->option_text("I/N")
      ->group("Input");
}

void add_report_flags(CLI::App& command, AuditOptions& options) {
  const auto add_names_option = [&](const char* flag, std::vector<std::string>& names,
                                    const char* help) {
    command.add_option(flag)
        ->description(help)
        ->each([&names](const std::string& list) { add_names(list, names); })
        ->take_all()
        ->option_text("A,B")
        ->group("Report");
  };
  add_names_option("--columns", options.columns, "Read only these columns");
  add_names_option("--distinct", options.distinct, "Report only these distinct counts, and nulls");
  add_names_option("--sum", options.sum, "Report only these sums, and nulls");
  add_names_option("--by", options.by, "One row for each partition, or each value of a Hive key");
  command.get_option("--by")->option_text("partition|KEY");
  command.add_flag("--show-values", options.show_values, "Let the HTML page show string values")
      ->group("Report");
  command.add_flag("--long", options.long_form, "One row for each file and column")
      ->group("Report");

  command.add_option("--findings", options.findings, "Write one row for each finding")
      ->option_text("FILE")
      ->group("Findings");
  command
      .add_option_function<std::string>(
          "--fail-on",
          [&options](const std::string& level) {
            options.fail_on = level == "error"     ? FailOn::error
                              : level == "warning" ? FailOn::warning
                                                   : FailOn::never;
          },
          "The findings that give exit status 1. Default: error")
      ->check(CLI::IsMember({"error", "warning", "never"}))
      ->option_text("error|warning|never")
      ->group("Findings");
  add_triage_flags(command, options.triage);
  command.add_flag("--list-bad", "Print only the paths of the files that fail")
      ->excludes("--format")
      ->excludes("--dry-run")
      ->group("Findings");
}

}  // namespace finetooth
