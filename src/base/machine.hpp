// What this process may use of the machine, after affinity, cgroup limits and ulimit.
#pragma once

#include <cstdint>

namespace finetooth {

unsigned usable_cpus();
std::uint64_t usable_memory();

}  // namespace finetooth
