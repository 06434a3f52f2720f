#include "audit/column_names.hpp"

#include <algorithm>
#include <set>

#include "audit/remote_reads.hpp"
#include "audit/scan.hpp"
#include "base/fail.hpp"
#include "base/near_matches.hpp"
#include "parquet/column_selection.hpp"

namespace finetooth {
namespace {

constexpr std::size_t most_footers_at_once = 256;

std::vector<std::shared_ptr<const Schema>> read_schemas(std::span<const FileEntry> files,
                                                        Storage& storage, Runtime& runtime) {
  std::vector<std::shared_ptr<const Schema>> schemas(files.size());
  storage.for_each_file(files, fetch_footer, [&](std::size_t i) {
    runtime.throw_if_cancelled();
    schemas[i] = read_footer_facts(files[i], storage, runtime).schema;
  });
  std::erase(schemas, nullptr);
  return schemas;
}

}  // namespace

UnknownColumn::UnknownColumn(std::string name, const std::vector<std::string>& known)
    : Error(ErrorKind::usage, "no file has a column " + name + "; " + suggest_from(known, name)),
      name_(std::move(name)) {}

void check_column_names(std::vector<std::string> names, std::vector<std::string> summed,
                        std::span<const Schema* const> known, std::span<const FileEntry> files,
                        Storage& storage, Runtime& runtime) {
  std::set<std::string> seen;
  bool any_readable = false;
  const auto is_done = [&] { return names.empty() && summed.empty(); };
  const auto look_in = [&](const Schema& schema) {
    any_readable = true;
    if (is_done()) return;
    const auto has = [&](const std::string& typed, bool as_number) {
      const std::string name = spelled_as_in(schema.fields, typed);
      return std::ranges::any_of(schema.fields, [&](const Field& field) {
        return names_column(name, field.name) &&
               (!as_number || field.type.is_number() || field.type.kind == ValueKind::null);
      });
    };
    std::erase_if(names, [&](const std::string& name) { return has(name, false); });
    std::erase_if(summed, [&](const std::string& name) { return has(name, true); });
    if (names.empty()) return;
    for (const Field& field : schema.fields) seen.insert(field.name);
  };
  for (const Schema* schema : known) look_in(*schema);
  for (std::size_t count = 1; !files.empty() && !is_done(); count *= 4) {
    count = std::min({count, files.size(), most_footers_at_once});
    for (const auto& schema : read_schemas(files.first(count), storage, runtime)) look_in(*schema);
    files = files.subspan(count);
  }
  // With no readable file, the rows that say why are of more use than these errors.
  if (!any_readable) return;
  if (!names.empty()) throw UnknownColumn(names.front(), {seen.begin(), seen.end()});
  if (!summed.empty())
    fail(ErrorKind::usage, "cannot sum {}: it is a number in no file", summed.front());
}

}  // namespace finetooth
