#include "cli/completions.hpp"

#include <CLI/CLI.hpp>

#include <map>
#include <span>

#include "cli/verbatim_options.hpp"
#include "table/output_file.hpp"

namespace finetooth {
namespace {

const std::map<std::string, std::string_view>& scripts() {
  static const std::map<std::string, std::string_view> by_name = {
#include "embedded_completions.inc"
  };
  return by_name;
}

/// The answer to a script: "words", and a line for each that starts as the typed one does.
class Words {
 public:
  explicit Words(std::string typed) : typed_(std::move(typed)) {}

  void offer(const std::string& word, const std::string& help = {}) {
    if (word.starts_with(typed_)) text_ += word + (help.empty() ? "" : '\t' + help) + '\n';
  }
  const std::string& text() const { return text_; }

 private:
  std::string typed_;
  std::string text_ = "words\n";
};

/// By the name that the help gives the value: a|b are choices, and capitals stand for anything.
std::string complete_value(const CLI::Option& option, const std::string& lead,
                           const std::string& typed) {
  const std::string name =
      option.get_option_text().empty() ? option.get_name() : option.get_option_text();
  if (name == "DIR") return "folders\n";
  if (name == "FILE" || name == "GLOB" || name == "PATH") return "files\n";

  // Choices that are too many for the help are the option's type.
  const std::string type = CLI::detail::split(option.get_type_name(), ':').front();
  Words words(typed);
  for (const std::string& choice : CLI::detail::split(type.contains('|') ? type : name, '|')) {
    if (CLI::detail::to_lower(choice) == choice) words.offer(lead + choice);
  }
  return words.text();
}

const CLI::Option* option_with_value(const CLI::App& command, const std::string& word) {
  const CLI::Option* option = word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_items_expected_max() > 0 ? option : nullptr;
}

std::string complete(const CLI::App& app, std::span<const std::string> before,
                     const std::string& typed) {
  const CLI::App* command = &app;
  const CLI::Option* awaiting_value = nullptr;
  for (const std::string& word : before) {
    awaiting_value = awaiting_value != nullptr ? nullptr : option_with_value(*command, word);
    if (const CLI::App* verb = command->get_subcommand_no_throw(word)) command = verb;
  }
  if (awaiting_value != nullptr) return complete_value(*awaiting_value, "", typed);
  if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
    if (const CLI::Option* option = option_with_value(*command, typed.substr(0, equals))) {
      return complete_value(*option, typed.substr(0, equals + 1), typed);
    }
  }

  Words words(typed);
  for (const CLI::Option* option : command->get_options()) {
    if (option->get_group().empty()) continue;
    if (!typed.starts_with('-')) {
      if (option->get_positional()) return complete_value(*option, "", typed);
      continue;
    }
    for (const std::string& name : option->get_lnames()) {
      words.offer("--" + name, option->get_description());
    }
    for (const std::string& name : option->get_snames()) {
      words.offer("-" + name, option->get_description());
    }
  }
  for (const CLI::App* verb : command->get_subcommands({})) {
    if (!verb->get_group().empty()) words.offer(verb->get_name(), verb->get_description());
  }
  return words.text();
}

}  // namespace

void add_completion_commands(CLI::App& app) {
  CLI::App& print = *app.add_subcommand("completions", "Print a shell's script for the Tab key");
  print
      .add_option_function<std::string>(
          "SHELL",
          [](const std::string& shell) {
            StandardOutput().write(scripts().at("finetooth." + shell));
          })
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->option_text("bash|zsh|fish");
  print.footer(
      "Examples:\n"
      "  source <(finetooth completions bash)  # in ~/.bashrc\n"
      "  source <(finetooth completions zsh)   # in ~/.zshrc, after compinit\n"
      "  finetooth completions fish | source   # in ~/.config/fish/config.fish");

  // After --, it takes the words of a command line, the last of which is being typed.
  CLI::App& answer = *app.add_subcommand("__complete")->group("");
  const auto words = std::make_shared<std::vector<std::string>>();
  add_positionals(answer, "WORD", *words, "");
  answer.callback([&app, words] {
    if (words->empty()) return;
    StandardOutput().write(
        complete(app, std::span(*words).first(words->size() - 1), words->back()));
  });
}

}  // namespace finetooth
