#pragma once

#include <cstdint>
#include <string_view>

namespace finetooth {

/// Throws if the schema in a footer nests too deeply. libparquet builds the schema by recursion
/// and has no limit of its own, so this must come first.
void check_nesting_depth(std::string_view footer, std::int32_t longest_list);

}  // namespace finetooth
