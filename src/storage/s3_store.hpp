#pragma once

#include <memory>
#include <vector>

#include "storage/selection.hpp"
#include "storage/storage.hpp"

namespace finetooth {

/// All that a run needs for S3. Made on first use, so that local runs never start the SDK.
class S3Store {
 public:
  virtual ~S3Store() = default;

  virtual Found list(std::span<const GivenPath> urls, const Selection& selection) = 0;
  virtual std::unique_ptr<InputFile> open(const FileEntry& object) = 0;
  /// Runs `scan`, which opens the objects in about their order. One such call runs at a time.
  virtual void read_ahead(std::vector<const FileEntry*> objects, PrepareFile prepare,
                          const std::function<void()>& scan) = 0;
};

std::unique_ptr<S3Store> make_s3_store(bool anonymous, Runtime& runtime);

}  // namespace finetooth
