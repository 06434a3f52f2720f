// Whether some caches hold one whole audit, and if not, what to run again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/share.hpp"

namespace finetooth {

struct GivenShare {
  std::string cache;
  std::optional<Share> share;
};

/// Gives them in the order of their shards, or throws a usage error. `given` is not empty.
std::vector<GivenShare> one_whole_audit(std::vector<GivenShare> given);

/// As they are typed: "--columns a,b".
std::string describe(const ShareOptions& options);

}  // namespace finetooth
