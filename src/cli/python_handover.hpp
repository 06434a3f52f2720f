#pragma once

#include "cli/common_flags.hpp"

namespace finetooth {

/// Dask's client is Python, so a job on a cluster is the same command line run by the package.
ConnectCluster hand_over_to_python(int argc, char** argv);

}  // namespace finetooth
