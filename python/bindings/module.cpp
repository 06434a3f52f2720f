// finetooth._core: the C++ API as Python sees it. Conversions only; logic belongs in src/.
#include "areas.hpp"

NB_MODULE(_core, module) {
  module.attr("version") = FINETOOTH_VERSION;
  finetooth::bind_job(module);
  finetooth::bind_table(module);
  finetooth::bind_audit(module);
  finetooth::bind_logs(module);
  finetooth::bind_cluster(module);
  finetooth::bind_rdd(module);
}
