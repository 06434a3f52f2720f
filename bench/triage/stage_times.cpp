// Prints the seconds of a scan of the given paths and of its triage, then the files and findings.
#include <fmt/base.h>

#include <algorithm>
#include <chrono>

#include "api/audit_triage.hpp"
#include "audit/file_names.hpp"

int main(int count, char** arguments) try {
  using namespace finetooth;
  using Clock = std::chrono::steady_clock;
  const AuditOptions options{.inputs = {.paths = {arguments + 1, arguments + count}}};
  Runtime runtime;
  Storage storage(options.inputs, runtime);
  const Listing listing = storage.list(reason_to_skip);

  const auto start = Clock::now();
  DataSetBuilder builder(listing.files, options.inputs.paths);
  scan_files(listing.files, {}, storage, runtime,
             [&](std::size_t index, ScannedFile file) { builder.add(index, std::move(file)); });
  const DataSet data = std::move(builder).finish();
  const auto scanned = Clock::now();
  AuditResult result;
  const OpenAgain open_again = [&](const FileResult& file) {
    return storage.open(*std::ranges::lower_bound(listing.files, file.path, {}, &FileEntry::path));
  };
  const Verdict verdict = AuditTriage(options, runtime).judge(data, open_again, result);

  using Seconds = std::chrono::duration<double>;
  fmt::println("{} {} {} {}", Seconds(scanned - start).count(),
               Seconds(Clock::now() - scanned).count(), data.files.size(), verdict.findings.size());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
