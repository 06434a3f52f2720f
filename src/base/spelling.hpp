// Comparing names that people spell in more than one way.
#pragma once

#include <string>
#include <string_view>

namespace finetooth {

bool is_all_ascii(std::string_view text);

/// Only A to Z change, whatever the locale of the process.
std::string lower_case(std::string_view text);

/// In Unicode's form C. An accent can be saved in two ways, which look the same.
std::string composed(std::string_view text);

}  // namespace finetooth
