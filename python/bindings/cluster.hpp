#pragma once

#include <memory>

#include "areas.hpp"
#include "cluster/cluster.hpp"

namespace finetooth {

/// A finetooth._cluster.engine.EngineCluster, for any thread to use without the GIL. Null for None.
std::unique_ptr<Cluster> as_cluster(nb::handle engine);

}  // namespace finetooth
