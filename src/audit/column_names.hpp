#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/runtime.hpp"
#include "finetooth/error.hpp"
#include "parquet/profile/profile.hpp"
#include "storage/storage.hpp"

namespace finetooth {

class UnknownColumn : public Error {
 public:
  UnknownColumn(std::string name, const std::vector<std::string>& known);

  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

/// Throws UnknownColumn, with the near matches, for a name that no readable file has, and a usage
/// error for one in `summed` that is a number in none. Looks in the `known` schemas, and then reads
/// footers only until every name is found, so that a typing error costs no scan and a right name no
/// time.
void check_column_names(std::vector<std::string> names, std::vector<std::string> summed,
                        std::span<const Schema* const> known, std::span<const FileEntry> files,
                        Storage& storage, Runtime& runtime);

/// The same, for some data set.
using CheckColumnNames = std::function<void(const std::vector<std::string>& names,
                                            const std::vector<std::string>& summed)>;

}  // namespace finetooth
