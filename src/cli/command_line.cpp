#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/vector_target.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/usage.hpp"
#include "finetooth/error.hpp"

namespace finetooth {
namespace {

std::string version_text() {
  return "finetooth " FINETOOTH_VERSION "\nvector targets: " +
         CLI::detail::join(vector_targets(), " ");
}

ExitStatus run(int argc, char** argv, AddCommands add_commands, const ConnectCluster& connect) {
  if (const char* target = std::getenv("FINETOOTH_VECTOR_TARGET")) force_vector_target(target);

  CLI::App app("Scans every file instead of trusting a sample.", "finetooth");
  app.set_version_flag("--version", version_text);
  app.require_subcommand(1);
  // Examples must keep their lines. The commands share this formatter.
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "Each command has its own --help. The exit status is 0, 1 if an audit has findings, or 2 "
      "for\n"
      "wrong usage or an incomplete scan.\n\n"
      "Examples:\n"
      "  finetooth audit events/ -o report.html\n"
      "  finetooth logs summary lustre_debug.out");

  ExitStatus status = ExitStatus::complete;
  add_commands(app, connect, status);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorKind::usage, describe_misuse(app, error));
  }
  return status;
}

ExitStatus run_and_report(int argc, char** argv, AddCommands add_commands,
                          const ConnectCluster& connect) {
  try {
    return run(argc, argv, add_commands, connect);
  } catch (const std::exception& failure) {
    if (interrupted()) return ExitStatus::interrupted;
    const auto* error = dynamic_cast<const Error*>(&failure);
    const bool reader_left = error != nullptr && error->kind() == ErrorKind::cancelled;
    if (reader_left) return ExitStatus::complete;
    print_message(failure.what());
    return ExitStatus::incomplete;
  }
}

}  // namespace

int run_command_line(int argc, char** argv, AddCommands add_commands,
                     const ConnectCluster& connect) {
  catch_interrupts();
  return static_cast<int>(run_and_report(argc, argv, add_commands, connect));
}

}  // namespace finetooth
