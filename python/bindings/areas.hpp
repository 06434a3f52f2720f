// Each area of the module is bound in a file of its own.
#pragma once

#include <nanobind/nanobind.h>

namespace finetooth {

namespace nb = nanobind;

void bind_job(nb::module_& module);
void bind_table(nb::module_& module);
void bind_audit(nb::module_& module);
void bind_logs(nb::module_& module);
void bind_cluster(nb::module_& module);
void bind_rdd(nb::module_& module);

}  // namespace finetooth
