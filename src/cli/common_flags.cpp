#include "cli/common_flags.hpp"

#include <CLI/CLI.hpp>

#include "cli/interrupt.hpp"
#include "cli/verbatim_options.hpp"

namespace finetooth {

void CommonFlags::add_to(CLI::App& command) {
  run.cancel = &interrupted();

  add_positionals(command, "PATH", inputs.paths, "Files, folders or globs, on disk or under s3://");

  const auto in_group = [](const char* group, const char* value_name, CLI::Option* option) {
    return option->group(group)->option_text(value_name);
  };
  in_group("Input", "FILE",
           command.add_option("--files-from", inputs.files_from,
                              "Read more paths, one per line; - is standard input"));
  in_group(
      "Input", "GLOB",
      add_repeatable(command, "--exclude", inputs.exclude, "Leave these files out; repeatable"));
  command.add_flag("--anonymous", inputs.anonymous, "Send S3 requests unsigned")->group("Input");
  command.add_flag("--dry-run", dry_run, "Only say how many files and bytes would be read")
      ->group("Input");

  in_group("Output", "FILE",
           add_repeatable(command, "-o,--output", outputs,
                          "Write .csv, .json, .jsonl, .parquet or .html; repeatable"));
  in_group(
      "Output", "csv|json|jsonl",
      command.add_option_function<std::string>(
          "--format", [this](const std::string& name) { format = format_of_path("rows." + name); },
          "Print only the rows, in this format"))
      ->check(CLI::IsMember({"csv", "json", "jsonl"}));

  in_group("Resources", "N",
           command.add_option("--threads", run.threads, "Default: the CPUs that may be used"))
      ->check(CLI::Range(1, 1024));
  in_group("Resources", "SIZE",
           command.add_option("--memory-limit", run.memory_limit,
                              "Such as 2G. Default: half of the memory that may be used"))
      ->check([](const std::string& bytes) { return bytes == "0" ? "0 is too little" : ""; })
      ->transform(CLI::AsSizeValue(false));
  in_group("Resources", "DIR",
           command.add_option("--temp-dir", run.temp_dir, "Where work beyond the limit spills"));
}

void CommonFlags::add_cluster_to(CLI::App& command, const ConnectCluster& connect) {
  connect_ = connect;
  command
      .add_option("--cluster", cluster_address_,
                  "Run on this Dask scheduler's workers. Default: $FINETOOTH_CLUSTER")
      ->envname("FINETOOTH_CLUSTER")
      ->option_text("ADDRESS")
      ->group("Resources");
}

std::unique_ptr<Cluster> CommonFlags::connect() const {
  return cluster_address_.empty() || dry_run ? nullptr : connect_(cluster_address_, run);
}

}  // namespace finetooth
