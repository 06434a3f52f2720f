#include "pickling.hpp"

#include <cereal/types/variant.hpp>

#include "api/outputs.hpp"
#include "base/serial.hpp"

namespace finetooth {

// cereal finds these by their second argument, so they cannot be in an unnamed namespace.
static void serialize(auto& archive, WideInteger& it) { archive(it.digits); }
static void serialize(auto& archive, Decimal& it) { archive(it.digits, it.scale); }
static void serialize(auto& archive, Binary& it) { archive(it.bytes, it.cut); }
static void serialize(auto& archive, Date& it) { archive(it.days_since_epoch); }
static void serialize(auto& archive, TimeOfDay& it) { archive(it.seconds, it.nanoseconds, it.utc); }
static void serialize(auto& archive, Timestamp& it) { archive(it.seconds, it.nanoseconds, it.utc); }
static void serialize(auto& archive, Column& it) { archive(it.name, it.type); }

namespace {

using Rows = std::vector<std::vector<Cell>>;
using PathsAndSizes = std::vector<std::pair<std::string, std::uint64_t>>;

nb::bytes pickled(const auto&... values) {
  const std::string bytes = to_bytes(values...);
  return nb::bytes(bytes.data(), bytes.size());
}

nb::bytes state_of_table(const Table& table) {
  Rows rows(table.row_count);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = table.row(i);
  return pickled(table.columns, rows);
}

void restore_table(Table& table, const nb::bytes& state) {
  std::vector<Column> columns;
  Rows rows;
  from_bytes({state.c_str(), state.size()}, columns, rows);
  new (&table) Table(Table::from_rows(std::move(columns), std::move(rows)));
}

nb::bytes state_of_writer(const ResultWriter& writer) {
  const auto* job = writer.target<JobWriter>();
  if (job == nullptr) return nb::bytes("");
  PathsAndSizes inputs;
  for (const FileEntry& input : job->inputs) inputs.emplace_back(input.path, input.size);
  return pickled(inputs, job->page ? job->page() : "", job->mark);
}

void restore_writer(ResultWriter& writer, const nb::bytes& state) {
  if (state.size() == 0) return static_cast<void>(new (&writer) ResultWriter());
  JobWriter job;
  PathsAndSizes inputs;
  std::string page;
  from_bytes({state.c_str(), state.size()}, inputs, page, job.mark);
  for (auto& [path, size] : inputs) job.inputs.push_back({std::move(path), size});
  if (!page.empty()) job.page = [page = std::move(page)] { return page; };
  new (&writer) ResultWriter(std::move(job));
}

}  // namespace

void make_picklable(nb::class_<Table>& binding) {
  binding.def("__getstate__", state_of_table).def("__setstate__", restore_table);
}

void make_picklable(nb::class_<ResultWriter>& binding) {
  binding.def("__getstate__", state_of_writer).def("__setstate__", restore_writer);
}

}  // namespace finetooth
