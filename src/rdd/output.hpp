#pragma once

#include <memory>
#include <string>

#include "dataset/exchange.hpp"

namespace finetooth::rdd {

/// Takes the records of some partitions, in their order, through an exchange.
class Output {
 public:
  Output(Exchange exchange, Runtime& runtime);

  Operator& sink() { return *writer_; }
  std::uint64_t records() const { return writer_->records; }

  /// Returns their place in this RunFile.
  std::uint64_t finish_in_file(const std::string& path);
  /// One for each partition.
  std::vector<std::string> finish_as_blobs();

 private:
  std::vector<Partition> finish();
  Exchange exchange_;
  std::unique_ptr<ExchangeWriter> writer_;
};

}  // namespace finetooth::rdd
