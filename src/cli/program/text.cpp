// `finetooth logs` on local files, with no output as Parquet.
#include "base/fail.hpp"
#include "cli/command_line.hpp"
#include "cli/logs_command.hpp"
#include "cli/python_handover.hpp"
#include "entry.hpp"
#include "storage/s3_store.hpp"
#include "table/format_writers.hpp"
#include "table/parquet_pages.hpp"

int finetooth_main(int argc, char** argv) {
  using namespace finetooth;
  return run_command_line(argc, argv, add_logs_command, hand_over_to_python(argc, argv));
}

// These are the only ways from a log job to Arrow and the AWS SDK. The linker finds them here
// first, and so leaves the real ones out.
namespace finetooth {
namespace {

[[noreturn]] void fail_as_left_out() {
  fail(ErrorKind::system, "internal error: the job was started without Parquet and S3");
}

}  // namespace

std::unique_ptr<S3Store> make_s3_store(bool, Runtime&) { fail_as_left_out(); }
std::unique_ptr<TableWriter> make_parquet_writer(const Table&, Sink&, Mark) { fail_as_left_out(); }
std::unique_ptr<ParquetPageWriter> make_parquet_page_writer(const std::vector<Column>&, Sink&) {
  fail_as_left_out();
}
std::string_view ParquetPageEncoder::finish() { fail_as_left_out(); }

}  // namespace finetooth
