#include "api/logs.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "cli/console.hpp"
#include "cli/logs_screen.hpp"
#include "cluster.hpp"
#include "job.hpp"
#include "keywords.hpp"
#include "printable_lines.hpp"

namespace finetooth {
namespace {

/// A result, with what it takes to draw it.
struct LogOutcome : LogResult {
  LogVerb verb;
  LogOptions options;
};

void read_common(Keywords& keywords, LogOptions& options) {
  keywords.read(options.inputs);
  keywords.read(options.run);
  keywords.read("log_format", options.log_format);
  keywords.read("pattern", options.pattern);
  keywords.read("extract", options.extract);
  keywords.read("encoding", options.encoding);
  keywords.read("timezone", options.timezone);
  keywords.read("year", options.year);
  keywords.read("word", options.words);
  keywords.read("grep", options.grep);
  keywords.read("ignore_case", options.ignore_case);
  keywords.read("fixed_strings", options.fixed_strings);
  keywords.read("where", options.where);
  keywords.read("since", options.since);
  keywords.read("until", options.until);
  keywords.read("output", options.outputs);
  keywords.read("dry_run", options.dry_run);
  keywords.read("split_size", options.split_size, 1);
}

void read_own(LogVerb verb, Keywords& keywords, LogOptions& options) {
  using enum LogVerb;
  if (verb == count || verb == timeline) keywords.read("by", options.by);
  if (verb == count || verb == words || verb == templates) keywords.read("top", options.top);
  if (verb == words) keywords.read("min_length", options.min_length);
  if (verb == timeline) keywords.read("every", options.every);
  if (verb == parse) keywords.read("templates", options.templates);
  if (verb != show) return;
  keywords.read("context", options.before);
  options.after = options.before;
  keywords.read("before_context", options.before);
  keywords.read("after_context", options.after);
  keywords.read("limit", options.limit);
  keywords.read("sort", options.sort);
}

LogOutcome call_logs(LogVerb verb, const nb::dict& given, nb::handle show_progress,
                     nb::handle engine) {
  LogOptions options;
  Keywords keywords(given);
  read_common(keywords, options);
  read_own(verb, keywords, options);
  keywords.finish();
  return {call_api(std::bind_front(collect_logs, verb), options, show_progress,
                   as_cluster(engine).get()),
          verb, options};
}

std::string screen_of(const LogOutcome& outcome, std::size_t width) {
  if (outcome.options.dry_run) {
    return describe_dry_run(outcome.files, outcome.bytes, outcome.skipped);
  }
  struct Text final : Sink {
    void write(std::string_view bytes) override { text += bytes; }
    std::string text;
  } screen;
  print_log_result(outcome.verb, outcome, outcome.options, {width}, screen);
  return screen.text;
}

}  // namespace

void bind_logs(nb::module_& module) {
  nb::enum_<LogVerb>(module, "LogVerb")
      .value("summary", LogVerb::summary)
      .value("count", LogVerb::count)
      .value("words", LogVerb::words)
      .value("show", LogVerb::show)
      .value("templates", LogVerb::templates)
      .value("timeline", LogVerb::timeline)
      .value("parse", LogVerb::parse);

  nb::class_<LogOutcome>(module, "LogResult")
      .def_ro("table", &LogOutcome::table)
      .def_ro("write", &LogOutcome::write)
      .def_ro("files", &LogOutcome::files)
      .def_ro("bytes", &LogOutcome::bytes)
      .def_ro("lines", &LogOutcome::lines)
      .def_ro("matched", &LogOutcome::matched)
      .def_ro("lines_without_time", &LogOutcome::lines_without_time)
      .def_ro("formats", &LogOutcome::formats)
      .def_ro("skipped", &LogOutcome::skipped)
      .def_prop_ro("gaps", printable_lines<LogOutcome>(&LogOutcome::gaps))
      .def("describe_untimed_lines",
           [](const LogOutcome& outcome) { return describe_untimed_lines(outcome); })
      .def("screen", screen_of);

  module.def("logs", call_logs, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
}

}  // namespace finetooth
