#include "cli/verbatim_options.hpp"

namespace finetooth {

CLI::Option* add_repeatable(CLI::App& command, const std::string& flag,
                            std::vector<std::string>& values, const std::string& help) {
  const auto keep = [&command, &values, flag](const CLI::results_t&) {
    // In the results that are passed in, a lone {} has gained a separator.
    values = command.get_option(CLI::detail::split(flag, ',').back())->results();
    return true;
  };
  return command.add_option(flag, keep, help)->take_all();
}

CLI::Option* add_positionals(CLI::App& command, const std::string& name,
                             std::vector<std::string>& values, const std::string& help) {
  // CLI11's own line would not show that there may be many.
  std::string usage = "[OPTIONS] [" + name + "...]";
  for (const CLI::App* each = &command; each != nullptr; each = each->get_parent()) {
    usage.insert(0, each->get_name() + ' ');
  }
  command.usage('\n' + usage);
  // One value of many parts is not searched for brackets, as many values would be.
  return add_repeatable(command, name, values, help)
      ->type_size(1, CLI::detail::expected_max_vector_size - 1);
}

}  // namespace finetooth
