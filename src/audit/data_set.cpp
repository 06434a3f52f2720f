#include "audit/data_set.hpp"

#include <algorithm>
#include <filesystem>

#include "audit/partition.hpp"

namespace finetooth {

bool is_among(const std::vector<std::string>& named, const std::string& path) {
  const std::filesystem::path wanted = std::filesystem::path(path).lexically_normal();
  return std::ranges::any_of(
      named, [&](const std::filesystem::path& each) { return each.lexically_normal() == wanted; });
}

DataSetBuilder::DataSetBuilder(std::span<const FileEntry> files,
                               const std::vector<std::string>& named)
    : entries_(files), named_(named) {
  data_.files.resize(files.size());
}

void DataSetBuilder::add(std::size_t index, ScannedFile scanned) {
  const FileEntry& entry = entries_[index];
  if (scanned.is_report && !is_among(named_, entry.path)) return;

  FileResult& result = data_.files[index];
  result = {entry.path, "", entry.size, std::move(scanned.failure), std::move(scanned.profile)};
  if (result.failure) return;
  const std::scoped_lock lock(mutex_);
  result.profile.schema = shared_copy_of(result.profile.schema);
  data_.totals.add(result.profile, scanned.sketches);
}

std::shared_ptr<const Schema> DataSetBuilder::shared_copy_of(std::shared_ptr<const Schema> schema) {
  if (last_schema_ && *last_schema_ == *schema) return last_schema_;
  std::string id = schema->id();
  for (auto [known, end] = schemas_by_id_.equal_range(id); known != end; ++known) {
    if (*known->second == *schema) return last_schema_ = known->second;
  }
  return last_schema_ = schemas_by_id_.emplace(std::move(id), std::move(schema))->second;
}

DataSet DataSetBuilder::finish() && {
  std::vector<FileResult>& files = data_.files;
  data_.reports_skipped = std::erase_if(files, [](const auto& file) { return file.path.empty(); });
  if (!files.empty()) {
    const std::string common = common_folder(files.front().path, files.back().path);
    for (FileResult& file : files) file.partition = partition_of(file.path, common);
  }
  index_columns();
  return std::move(data_);
}

void DataSetBuilder::index_columns() {
  std::unordered_map<std::string_view, std::uint32_t> index_by_name;
  for (const FileResult& file : data_.files) {
    if (file.failure) continue;
    const auto [entry, is_new] = data_.schemas.try_emplace(file.profile.schema.get());
    if (!is_new) continue;
    SchemaFacts& facts = entry->second;
    facts.id = file.profile.schema->id();
    for (const auto& [name, type] : file.profile.schema->fields) {
      const std::uint32_t index =
          index_by_name.try_emplace(name, data_.columns.size()).first->second;
      if (index == data_.columns.size()) data_.columns.push_back({name});
      std::vector<ValueType>& types = data_.columns[index].types;
      if (std::ranges::find(types, type) == types.end()) types.push_back(type);
      facts.columns.push_back(index);
    }
    for (const ColumnProfile& column : file.profile.columns) {
      data_.columns[facts.columns[column.field]].is_read = true;
    }
  }
}

}  // namespace finetooth
