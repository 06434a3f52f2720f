#include "storage/s3_store.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.hpp"
#include "storage/s3_file.hpp"
#include "storage/s3_listing.hpp"

namespace finetooth {
namespace {

std::uint64_t memory_for_downloads(Runtime& runtime) {
  constexpr std::uint64_t enough_for_one_thread = 64 << 20;
  return std::min(runtime.working_memory() / 4, runtime.pool().size() * enough_for_one_thread);
}

/// Keeps a window of files prepared ahead of the last one that was opened.
class Lookahead {
 public:
  Lookahead(S3Client& client, Fetcher& fetcher, std::vector<const FileEntry*> objects,
            PrepareFile prepare)
      : client_(client),
        fetcher_(fetcher),
        objects_(std::move(objects)),
        prepare_(std::move(prepare)),
        threads_(client.connections()) {
    const std::scoped_lock lock(mutex_);
    fill_window();
  }

  ~Lookahead() {
    // If the scan ended early, preparations may be waiting for memory.
    for (auto& [path, prepared] : window_) prepared->file->mark_open();
  }

  /// Null for a file that is not in the window.
  std::unique_ptr<S3File> take(const FileEntry& object) {
    std::unique_lock lock(mutex_);
    const auto taken = window_.extract(object.path);
    if (!taken) {
      // With more threads than places, a file can come up before its turn, and must not get one.
      passed_.insert(object.path);
      return nullptr;
    }
    Prepared& prepared = *taken.mapped();
    prepared.file->mark_open();
    fill_window();
    lock.unlock();
    // Its turn on the other threads could be behind preparations that wait for memory.
    if (!prepared.file->is_small()) prepare_once(prepared);
    return std::move(prepared.file);
  }

 private:
  struct Prepared {
    const FileEntry& object;
    std::unique_ptr<S3File> file;
    std::once_flag once;
  };

  void prepare_once(Prepared& prepared) const {
    std::call_once(prepared.once, [&] {
      try {
        prepare_(prepared.object, *prepared.file);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // The scan meets the same failure, and gives the file its row.
      }
    });
  }

  void fill_window() {
    constexpr std::size_t files_per_connection = 4;
    const std::size_t size = files_per_connection * client_.connections();
    while (next_ < objects_.size() && window_.size() < size) {
      const FileEntry& object = *objects_[next_++];
      if (passed_.erase(object.path) > 0) continue;
      const auto prepared = std::make_shared<Prepared>(
          object, std::make_unique<S3File>(object, next_, client_, fetcher_));
      window_.emplace(object.path, prepared);
      if (prepared->file->is_small()) continue;
      threads_.submit([this, prepared] { prepare_once(*prepared); });
    }
  }

  S3Client& client_;
  Fetcher& fetcher_;
  std::vector<const FileEntry*> objects_;
  PrepareFile prepare_;
  std::mutex mutex_;
  std::size_t next_ = 0;
  std::unordered_map<std::string_view, std::shared_ptr<Prepared>> window_;
  std::unordered_set<std::string> passed_;
  RequestThreads threads_;
};

class AwsStore final : public S3Store {
 public:
  AwsStore(bool anonymous, Runtime& runtime)
      : client_(anonymous, runtime), fetcher_(client_, memory_for_downloads(runtime)) {}

  Found list(std::span<const GivenPath> urls, const Selection& selection) override {
    return list_s3(urls, selection, client_);
  }

  std::unique_ptr<InputFile> open(const FileEntry& object) override {
    if (object.version.empty() && object.size == 0) {
      // It could not be listed. This throws the reason.
      if (client_.head(S3Url::parse(object.path)).size > 0) {
        fail(ErrorKind::changed, "the object appeared after the listing");
      }
    }
    if (std::unique_ptr<S3File> file = lookahead_ ? lookahead_->take(object) : nullptr) return file;
    auto file = std::make_unique<S3File>(object, 0, client_, fetcher_);
    file->mark_open();
    return file;
  }

  void read_ahead(std::vector<const FileEntry*> objects, PrepareFile prepare,
                  const std::function<void()>& scan) override {
    lookahead_ =
        std::make_unique<Lookahead>(client_, fetcher_, std::move(objects), std::move(prepare));
    try {
      scan();
    } catch (...) {
      // The run is ending, and need not wait for what is in flight.
      client_.stop();
      lookahead_.reset();
      throw;
    }
    lookahead_.reset();
  }

 private:
  S3Client client_;
  Fetcher fetcher_;
  std::unique_ptr<Lookahead> lookahead_;
};

}  // namespace

std::unique_ptr<S3Store> make_s3_store(bool anonymous, Runtime& runtime) {
  return std::make_unique<AwsStore>(anonymous, runtime);
}

}  // namespace finetooth
