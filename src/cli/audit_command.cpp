#include "cli/audit_command.hpp"

#include <CLI/CLI.hpp>

#include "api/audit.hpp"
#include "base/printable.hpp"
#include "cli/audit_flags.hpp"
#include "cli/audit_summary.hpp"
#include "cli/common_flags.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "finetooth/error.hpp"

namespace finetooth {
namespace {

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
  flags.copy_to(options);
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
