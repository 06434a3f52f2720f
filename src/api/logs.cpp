#include "api/logs.hpp"

#include "api/outputs.hpp"
#include "base/fail.hpp"
#include "dataset/cluster_executor.hpp"
#include "html/log_page.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

bool has_page(LogVerb verb) { return verb == LogVerb::summary || verb == LogVerb::timeline; }

void run_verb(LogVerb verb, LogJob& job, const RowTargets& targets, LogResult& result) {
  switch (verb) {
    case LogVerb::summary:
      return summarise(job, result);
    case LogVerb::count:
      return count_lines(job, result);
    case LogVerb::words:
      return count_words(job, result);
    case LogVerb::show:
      return show_lines(job, targets, result);
    case LogVerb::templates:
      return count_templates(job, result);
    case LogVerb::timeline:
      return count_over_time(job, result);
    case LogVerb::parse:
      return parse_lines(job, targets, result);
  }
}

}  // namespace

LogResult run_logs(LogVerb verb, const LogOptions& options, LogFront front) {
  Outputs outputs(options.outputs);
  for (const auto& [format, file] : outputs) {
    if (format == Format::html && !has_page(verb)) {
      fail(ErrorKind::usage, "cannot write {}: only summary and timeline have a page",
           file->path());
    }
    front.rows.files.push_back({format, file.get()});
  }
  Runtime runtime(options.run);
  std::optional<ClusterExecutor> executor;
  if (front.cluster != nullptr) executor.emplace(*front.cluster, ClusterTask::Kind::logs, runtime);
  Engine engine(runtime, executor ? &*executor : nullptr);
  LogJob job(options, engine);
  const Listing& listing = job.listing();
  outputs.refuse_to_replace(listing.files);

  LogResult result{
      .files = listing.files.size(), .skipped = listing.skipped, .gaps = listing.failures};
  for (const FileEntry& file : listing.files) result.bytes += file.size;
  if (options.dry_run) return result;

  run_verb(verb, job, front.rows, result);
  result.lines = job.lines_read();
  result.formats = job.formats_read();
  std::ranges::move(engine.damaged_files(), std::back_inserter(result.gaps));

  for (const auto& [format, file] : outputs) {
    if (format == Format::html) {
      file->write(log_page(result, options));
    } else if (!streams_rows(verb)) {
      write_table(result.table, format, *file, runtime);
    }
  }
  outputs.commit();

  if (!streams_rows(verb) || front.rows.rows_to_keep == no_limit) {
    std::function<std::string()> page;
    if (has_page(verb)) page = std::bind_front(log_page, result, options);
    result.write = JobWriter{listing.files, std::move(page)};
  }
  return result;
}

LogResult collect_logs(LogVerb verb, const LogOptions& options, Cluster* cluster) {
  return run_logs(verb, options,
                  {{.rows_to_keep = options.outputs.empty() ? no_limit : 0}, cluster});
}

LogResult logs(LogVerb verb, const LogOptions& options) {
  return collect_logs(verb, options, nullptr);
}

}  // namespace finetooth
