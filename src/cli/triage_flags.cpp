#include "cli/triage_flags.hpp"

#include <CLI/CLI.hpp>

#include "triage/finding.hpp"

namespace finetooth {

void add_triage_flags(CLI::App& command, TriageOptions& options) {
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    // An unset shell variable must not quietly switch a check off.
    const auto not_empty = [](const std::string& text) {
      return text.empty() ? "it is empty" : "";
    };
    command.add_option(flag, target, help)
        ->check(not_empty)
        ->allow_extra_args(false)
        ->option_text(value)
        ->group("Findings");
  };
  add("--rules", options.rules, "FILE", "Also check the rules in this TOML file");
  add("--suggest-rules", options.suggest_rules, "FILE", "Write rules that the healthy files keep");
  add("--baseline", options.baseline, "FILE", "Fail only on findings that this earlier file lacks");
  add("--focus", options.focus, "GLOB", "Compare all files, but fail only on these");
  add("--ignore", options.ignore, "KIND[:COLUMN]", "Drop these findings");
  command.get_option("--ignore")->type_name(CLI::detail::join(finding_kind_names(), "|"));
}

}  // namespace finetooth
