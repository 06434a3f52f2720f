#include "audit/cluster_scan.hpp"

#include <filesystem>
#include <map>

#include "audit/sealed_archive.hpp"
#include "audit/serialisation.hpp"
#include "base/fail.hpp"
#include "base/serial.hpp"
#include "cluster/batches.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {

template <class Archive>
void serialize(Archive& archive, ClusterScan& scan) {
  archive(scan.columns, scan.anonymous, scan.sketches);
}

namespace {

using Sketches = ClusterScan::Sketches;

/// Sketches merge in any order, so totals are the same wherever each is merged.
class SketchMerger {
 public:
  explicit SketchMerger(Sketches kept) : kept_(kept) {}

  /// Thread-safe. `scanned` must stay where it is.
  void add(std::string_view path, ScannedFile& scanned) {
    // A report may yet be left out of the totals.
    if (kept_ == Sketches::by_file || scanned.is_report) return;
    const std::string_view folder =
        kept_ == Sketches::merged ? "" : path.substr(0, path.rfind('/'));
    const FileProfile& profile = scanned.profile;
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; i < scanned.sketches.size(); ++i) {
      Sketch& own = scanned.sketches[i];
      const auto [first, is_new] =
          firsts_.try_emplace({folder, profile.field_of(profile.columns[i]).name}, &own);
      if (!is_new) first->second->merge(std::exchange(own, {}));
    }
  }

 private:
  Sketches kept_;
  std::mutex mutex_;
  /// By folder and column.
  std::map<std::pair<std::string_view, std::string_view>, Sketch*> firsts_;
};

ClusterTask task_for(std::span<const FileEntry> files, const ClusterScan& scan) {
  std::vector<FileEntry> absolute(files.begin(), files.end());
  for (FileEntry& file : absolute) {
    if (!is_url(file.path)) file.path = std::filesystem::absolute(file.path);
  }
  return {ClusterTask::Kind::audit, to_bytes(absolute, scan)};
}

ScannedFile result_from(std::string_view bytes, const FileEntry& file) {
  std::optional<ScannedFile> scanned = deserialise(bytes, file.version);
  if (!scanned) fail(ErrorKind::system, "a worker runs another build of finetooth");
  std::error_code unknown;
  if (scanned->failure && scanned->failure->kind == ErrorKind::vanished &&
      std::filesystem::exists(file.path, unknown)) {
    scanned->failure = std::make_shared<const FileFailure>(
        ErrorKind::vanished, "the file is here, but a worker cannot see it under the same path");
  }
  return std::move(*scanned);
}

}  // namespace

void scan_on_cluster(std::span<const FileEntry> files, const ClusterScan& scan, Cluster& cluster,
                     Runtime& runtime, const TakeScanned& take) {
  BatchedWork work;
  for (const FileEntry& file : files) {
    work.bytes.push_back(file.size);
    runtime.progress().expect(1, file.size);
  }
  work.make_task = [&](InputSpan span) {
    return task_for(files.subspan(span.first, span.count), scan);
  };
  work.take = [&](InputSpan span, const ClusterAnswer& answer) {
    std::vector<std::string> results;
    if (!answer.failure) from_bytes(answer.bytes, results);
    runtime.pool().for_each_index(span.count, [&](std::size_t i) {
      const FileEntry& file = files[span.first + i];
      take(span.first + i, answer.failure ? ScannedFile{std::make_shared<const FileFailure>(
                                                ErrorKind::crashed, answer.failure->what())}
                                          : result_from(results.at(i), file));
      runtime.progress().add_bytes(file.size);
      runtime.progress().add_file();
    });
    return true;
  };
  run_in_batches(work, cluster, runtime);
}

WorkerOutput run_audit_task(std::string_view task, Runtime& runtime) {
  std::vector<FileEntry> files;
  ClusterScan scan;
  from_bytes(task, files, scan);

  Storage storage({.anonymous = scan.anonymous}, runtime);
  std::vector<ScannedFile> scanned(files.size());
  SketchMerger merger(scan.sketches);
  scan_files(files, scan.columns, storage, runtime, [&](std::size_t i, ScannedFile one) {
    scanned[i] = std::move(one);
    merger.add(files[i].path, scanned[i]);
  });

  std::vector<std::string> results(files.size());
  runtime.pool().for_each_index(files.size(), [&](std::size_t i) {
    results[i] = serialise(std::exchange(scanned[i], {}), files[i].version);
  });
  return {to_bytes(results)};
}

}  // namespace finetooth
