#include "cli/audit_command.hpp"

#include <CLI/CLI.hpp>

#include "api/audit.hpp"
#include "base/printable.hpp"
#include "cli/audit_summary.hpp"
#include "cli/common_flags.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "cli/triage_flags.hpp"
#include "finetooth/error.hpp"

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

void print_result(const AuditResult& result, const CommonFlags& flags, const AuditOptions& options,
                  bool list_bad) {
  StandardOutput out;
  // Otherwise the summary has them.
  if (flags.format || flags.dry_run || list_bad) {
    std::ranges::for_each(result.input_notes, print_message);
  }
  if (list_bad) return out.write(list_paths(result.bad_files, stdout_style()));
  if (const AuditCounts& counts = result.counts; flags.dry_run) {
    return out.write(describe_dry_run(counts.files, counts.bytes, counts.skipped));
  }
  if (!flags.format) return out.write(summarise_audit(result, options, stdout_style()));
  Runtime runtime(flags.run);
  write_table(result.report, *flags.format, out, runtime);
}

using Job = AuditResult (*)(const AuditOptions&, Cluster*);

ExitStatus run_job(Job job, const CommonFlags& flags, AuditOptions options, bool list_bad) {
  options.inputs = flags.inputs;
  options.run = flags.run;
  options.outputs = flags.outputs;
  options.dry_run = flags.dry_run;
  const AuditResult result = [&] {
    const std::unique_ptr<Cluster> cluster = flags.connect();
    ProgressBar bar;
    options.run.on_progress = bar.callback();
    return job(options, cluster.get());
  }();

  try {
    print_result(result, flags, options, list_bad);
  } catch (const Error& error) {
    // The verdict stands even if the reader of the rows, such as `head`, has left.
    if (error.kind() != ErrorKind::cancelled || *flags.run.cancel) throw;
  }
  std::ranges::for_each(result.warnings, print_message);
  print_gaps(result.gaps);
  if (!result.gaps.empty()) return ExitStatus::incomplete;
  return result.failed ? ExitStatus::has_findings : ExitStatus::complete;
}

/// Gives the options that the command's flags fill in.
AuditOptions& set_up(CLI::App& command, Job job, const ConnectCluster& connect,
                     ExitStatus& status) {
  const auto flags = std::make_shared<CommonFlags>();
  const auto options = std::make_shared<AuditOptions>();
  flags->add_to(command);
  if (connect) flags->add_cluster_to(command, connect);
  add_report_flags(command, *options);
  command.callback([job, flags, options, &command, &status] {
    status = run_job(job, *flags, *options, command.count("--list-bad") > 0);
  });
  return *options;
}

}  // namespace

void add_audit_command(CLI::App& app, const ConnectCluster& connect, ExitStatus& status) {
  CLI::App& command = *app.add_subcommand(
      "audit", "Read every page of every Parquet file, and report one row for each file");
  add_scan_flags(command, set_up(command, run_audit, connect, status));
  command.footer(
      "Examples:\n"
      "  finetooth audit events/ -o report.csv\n"
      "  finetooth audit events/ --by partition --distinct user_id --sum revenue\n"
      "  finetooth audit events/ --findings known.csv --fail-on never\n"
      "  finetooth audit events/ --baseline known.csv --cache events.cache\n"
      "  finetooth audit s3://bucket/events/ --list-bad\n"
      "  finetooth audit s3://bucket/events/ --cluster tcp://scheduler:8786");
}

void add_merge_command(CLI::App& app, ExitStatus& status) {
  CLI::App& command =
      *app.add_subcommand("merge", "Report on an audit that jobs with --shard have scanned");
  set_up(
      command, [](const AuditOptions& options, Cluster*) { return merge(options); }, nullptr,
      status);
  command.get_option("PATH")->description("The jobs' caches, or folders or globs of them");
  command.get_option("--dry-run")->description("Only check that the shares make one whole audit");
  command.get_option("--columns")->group("");
  command.footer(
      "Examples:\n"
      "  finetooth audit events/ --shard 0/2 --cache share-0.cache\n"
      "  finetooth audit events/ --shard 1/2 --cache share-1.cache\n"
      "  finetooth merge share-*.cache -o report.html");
}

}  // namespace finetooth
