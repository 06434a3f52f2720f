#include "cli/python_handover.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/fail.hpp"

namespace finetooth {
namespace {

/// Python's own status for a missing module is 1, which would pass for findings.
constexpr const char* python_program = R"(import sys
try:
    from finetooth.__main__ import main
except ImportError as error:
    print(f"finetooth: --cluster needs finetooth's Python package in {sys.executable}: {error}",
          file=sys.stderr)
    sys.exit(2)
main()
)";

[[noreturn]] void start_again_in_python(int argc, char** argv) {
  const auto beside = std::filesystem::read_symlink("/proc/self/exe").replace_filename("python3");
  const std::string python = std::filesystem::exists(beside) ? beside.string() : "python3";
  // -P keeps the working folder, which may be anyone's, off the module path.
  std::vector<const char*> arguments = {python.c_str(), "-P", "-c", python_program};
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  ::execvp(python.c_str(), const_cast<char**>(arguments.data()));
  fail(ErrorKind::system, "--cluster needs Python, and {} cannot be run: {}", python, errno_text());
}

}  // namespace

ConnectCluster hand_over_to_python(int argc, char** argv) {
  return [=](const auto&...) -> std::unique_ptr<Cluster> { start_again_in_python(argc, argv); };
}

}  // namespace finetooth
