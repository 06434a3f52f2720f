// Results as bytes, so that a worker can return them. Like any pickle, they are trusted.
#pragma once

#include "areas.hpp"
#include "finetooth/result_writer.hpp"
#include "finetooth/table.hpp"

namespace finetooth {

void make_picklable(nb::class_<Table>& binding);
/// The job's page is drawn when it is pickled, since its profiles stay behind.
void make_picklable(nb::class_<ResultWriter>& binding);

}  // namespace finetooth
