// Loads only as much as the arguments can need: Arrow and the AWS SDK come as some 150 shared
// libraries, which take longer to load than a search of 100 MB of text takes to run.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>

#include "entry.hpp"

namespace {

/// Errs towards yes, which costs only time.
bool may_need_arrow_or_s3(const char* argument) {
  return ::strcasestr(argument, ".parquet") != nullptr || std::strstr(argument, "://") != nullptr ||
         std::strstr(argument, "--files-from") != nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  const bool is_local_text = argc > 1 && std::strcmp(argv[1], "logs") == 0 &&
                             std::ranges::none_of(std::span(argv, argc), may_need_arrow_or_s3);
  void* module = ::dlopen(is_local_text ? "finetooth-text.so" : "finetooth-full.so", RTLD_LAZY);
  void* entry = module == nullptr ? nullptr : ::dlsym(module, "finetooth_main");
  if (entry == nullptr) {
    std::fprintf(stderr, "finetooth: the installation is incomplete: %s\n", ::dlerror());
    return 2;
  }
  return reinterpret_cast<decltype(&finetooth_main)>(entry)(argc, argv);
}
