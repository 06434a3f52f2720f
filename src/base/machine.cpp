#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace finetooth {
namespace {

namespace fs = std::filesystem;

/// This process's cgroups and their ancestors, any of which may set the limit.
std::vector<fs::path> cgroup_folders(std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  std::string id, controllers, path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    const bool unified = controllers.empty();
    if (!unified && controllers.find(controller) == std::string::npos) continue;
    folders.push_back(fs::path("/sys/fs/cgroup") / controllers);
    for (const fs::path& part : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// The numbers that a file starts with: none if it is absent or says "max".
std::vector<std::int64_t> numbers_in(const fs::path& path) {
  std::vector<std::int64_t> numbers;
  std::ifstream file(path);
  for (std::int64_t number = 0; file >> number;) numbers.push_back(number);
  return numbers;
}

}  // namespace

unsigned usable_cpus() {
  cpu_set_t allowed;
  std::int64_t cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : std::thread::hardware_concurrency();
  for (const fs::path& folder : cgroup_folders("cpu")) {
    std::vector<std::int64_t> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      std::ranges::copy(numbers_in(folder / name), std::back_inserter(quota_and_period));
    }
    if (quota_and_period.size() != 2) continue;
    const std::int64_t quota = quota_and_period[0], period = quota_and_period[1];
    if (quota > 0 && period > 0) cpus = std::min(cpus, (quota + period - 1) / period);
  }
  return static_cast<unsigned>(std::max<std::int64_t>(cpus, 1));
}

std::uint64_t usable_memory() {
  std::int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  for (const fs::path& folder : cgroup_folders("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const std::int64_t limit : numbers_in(folder / name)) bytes = std::min(bytes, limit);
    }
  }
  // Some schedulers cap a job this way, as `ulimit -v` and `ulimit -d` do.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0) bytes = std::min<rlim_t>(bytes, cap.rlim_cur);
  }
  return bytes;
}

}  // namespace finetooth
