// Shell completion. The shells' scripts know no options: on each Tab they ask the program, which
// answers from the command line that it parses, so the two cannot drift apart.
#pragma once

namespace CLI {
class App;
}

namespace finetooth {

/// Adds `completions SHELL`, which prints a script, and the hidden command that the scripts call.
void add_completion_commands(CLI::App& app);

}  // namespace finetooth
