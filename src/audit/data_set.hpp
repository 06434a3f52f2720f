// The results of all files, gathered as they finish.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "audit/file_result.hpp"
#include "audit/rollup.hpp"
#include "audit/scan.hpp"

namespace finetooth {

/// A column name that some file has.
struct DataSetColumn {
  std::string name;
  /// Each type that it has somewhere.
  std::vector<ValueType> types;
  /// False if --columns left it out.
  bool is_read = false;
};

struct SchemaFacts {
  std::string id;
  /// For each of the schema's fields, its index in DataSet::columns.
  std::vector<std::uint32_t> columns;
};

struct DataSet {
  /// Sorted by path. Files with the same fields in the same order share one Schema object.
  std::vector<FileResult> files;
  /// In order of first appearance.
  std::vector<DataSetColumn> columns;
  std::unordered_map<const Schema*, SchemaFacts> schemas;
  Rollup totals;
  std::uint64_t reports_skipped = 0;

  const SchemaFacts& schema_of(const FileResult& file) const {
    return schemas.at(file.profile.schema.get());
  }
};

/// Whether one of the paths that the user gave is this listed one.
bool is_among(const std::vector<std::string>& named, const std::string& path);

class DataSetBuilder {
 public:
  /// Our own reports are left out, unless their path is among `named`.
  DataSetBuilder(std::span<const FileEntry> files, const std::vector<std::string>& named);

  /// Thread-safe.
  void add(std::size_t index, ScannedFile scanned);
  DataSet finish() &&;

 private:
  std::shared_ptr<const Schema> shared_copy_of(std::shared_ptr<const Schema> schema);
  void index_columns();

  std::span<const FileEntry> entries_;
  const std::vector<std::string>& named_;
  std::mutex mutex_;
  DataSet data_;
  std::shared_ptr<const Schema> last_schema_;
  std::unordered_multimap<std::string, std::shared_ptr<const Schema>> schemas_by_id_;
};

}  // namespace finetooth
