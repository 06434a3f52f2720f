#include "api/audit.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/audit_summary.hpp"
#include "cli/console.hpp"
#include "cluster.hpp"
#include "finetooth/list_files.hpp"
#include "job.hpp"
#include "keywords.hpp"
#include "printable_lines.hpp"

namespace finetooth {
namespace {

using PathList = nb::typed<nb::list, nb::str>;

/// As os.fsdecode gives them: a name that is not UTF-8 still opens its file.
PathList path_list(const std::vector<std::string>& paths) {
  PathList list;
  for (const std::string& path : paths) {
    list.append(nb::steal(PyUnicode_DecodeUTF8(path.data(), path.size(), "surrogateescape")));
  }
  return list;
}

PathList call_list_files(const nb::dict& given) {
  ListFilesOptions options;
  Keywords keywords(given);
  keywords.read(options.inputs);
  keywords.read(options.run);
  keywords.read("suffix", options.suffixes);
  keywords.read("all_files", options.all_files);
  keywords.finish();
  return path_list(call_api(list_files, std::move(options), nb::none()));
}

AuditOptions audit_options(const nb::dict& given) {
  AuditOptions options;
  Keywords keywords(given);
  keywords.read(options.inputs);
  keywords.read(options.run);
  keywords.read("all_files", options.all_files);
  keywords.read("cache", options.cache);
  std::string shard;
  keywords.read("shard", shard);
  if (!shard.empty()) options.shard = Shard::parse(shard);
  keywords.read("columns", options.columns);
  keywords.read("distinct", options.distinct);
  keywords.read("sum", options.sum);
  keywords.read("long", options.long_form);
  keywords.read("by", options.by);
  keywords.read("output", options.outputs);
  keywords.read("show_values", options.show_values);
  keywords.read("findings", options.findings);
  keywords.read("rules", options.triage.rules);
  keywords.read("suggest_rules", options.triage.suggest_rules);
  keywords.read("baseline", options.triage.baseline);
  keywords.read("focus", options.triage.focus);
  keywords.read("ignore", options.triage.ignore);
  keywords.read_choice(
      "fail_on", options.fail_on,
      {{"error", FailOn::error}, {"warning", FailOn::warning}, {"never", FailOn::never}});
  keywords.read("dry_run", options.dry_run);
  keywords.finish();
  return options;
}

AuditResult call_audit(const nb::dict& given, nb::handle show_progress, nb::handle engine) {
  return call_api(run_audit, audit_options(given), show_progress, as_cluster(engine).get());
}

AuditResult call_merge(const nb::dict& given, nb::handle show_progress) {
  return call_api(merge, audit_options(given), show_progress);
}

}  // namespace

void bind_audit(nb::module_& module) {
  nb::class_<AuditCounts>(module, "AuditCounts")
      .def_ro("files", &AuditCounts::files)
      .def_ro("bytes", &AuditCounts::bytes)
      .def_ro("rows", &AuditCounts::rows)
      .def_ro("unreadable", &AuditCounts::unreadable)
      .def_ro("unscanned", &AuditCounts::unscanned)
      .def_ro("deleted_rows", &AuditCounts::deleted_rows)
      .def_ro("cached", &AuditCounts::cached)
      .def_ro("skipped", &AuditCounts::skipped);

  nb::class_<AuditResult>(module, "AuditResult")
      .def_ro("report", &AuditResult::report)
      .def_ro("totals", &AuditResult::totals)
      .def_ro("findings", &AuditResult::findings)
      .def_ro("counts", &AuditResult::counts)
      .def_ro("failed", &AuditResult::failed)
      .def_prop_ro("bad_files",
                   [](const AuditResult& result) { return path_list(result.bad_files); })
      .def_prop_ro("notes", printable_lines(&AuditResult::notes))
      .def_prop_ro("input_notes", printable_lines(&AuditResult::input_notes))
      .def_prop_ro("unchecked_columns", printable_lines(&AuditResult::unchecked_columns))
      .def_prop_ro("gaps", printable_lines(&AuditResult::gaps))
      .def_prop_ro("warnings", printable_lines(&AuditResult::warnings))
      .def("screen",
           [](const AuditResult& result, std::size_t width) {
             return result.write || result.shard
                        ? summarise_audit(result, {}, {width})
                        : describe_dry_run(result.counts.files, result.counts.bytes,
                                           result.counts.skipped);
           })
      .def_ro("write", &AuditResult::write);

  module.def("list_files", call_list_files);
  module.def("audit", call_audit, nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("merge", call_merge, nb::arg(), nb::arg().none());
}

}  // namespace finetooth
