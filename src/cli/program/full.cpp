// The whole command.
#include "cli/command_line.hpp"
#include "cli/python_handover.hpp"
#include "entry.hpp"

int finetooth_main(int argc, char** argv) {
  using namespace finetooth;
  return run_command_line(argc, argv, add_all_commands, hand_over_to_python(argc, argv));
}
