// Result tables: their rows as Python values, and their columns as an Arrow stream.
#include <arrow/c/abi.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/printable.hpp"
#include "finetooth/result_writer.hpp"
#include "job.hpp"
#include "keywords.hpp"
#include "pickling.hpp"
#include "table/arrow_table.hpp"
#include "table/cell_text.hpp"
#include "table/terminal_table.hpp"

namespace finetooth {
namespace {

nb::object text_object(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
}

/// Python's own value for a cell. A date or time outside Python's range stays as its exact text.
class CellConverter {
 public:
  nb::object operator()(const Cell& cell) const {
    if (is_missing(cell)) return nb::none();
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) return nb::int_(*integer);
    if (const auto* real = std::get_if<double>(&cell)) return nb::float_(*real);
    if (const auto* text = std::get_if<std::string>(&cell)) return text_object(*text);
    if (const auto* flag = std::get_if<bool>(&cell)) return nb::bool_(*flag);
    if (const auto* binary = std::get_if<Binary>(&cell)) {
      const std::string bytes = binary->bytes + (binary->cut ? "…" : "");
      return nb::bytes(bytes.data(), bytes.size());
    }
    nb::object text = text_object(text_of(cell));
    if (std::holds_alternative<WideInteger>(cell)) return nb::int_(text);
    if (std::holds_alternative<Decimal>(cell)) return decimal_(text);
    const char* type = std::holds_alternative<Date>(cell)        ? "date"
                       : std::holds_alternative<TimeOfDay>(cell) ? "time"
                                                                 : "datetime";
    try {
      return datetime_.attr(type).attr("fromisoformat")(text);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_ValueError)) throw;
      return text;
    }
  }

 private:
  nb::object decimal_ = nb::module_::import_("decimal").attr("Decimal");
  nb::object datetime_ = nb::module_::import_("datetime");
};

using Rows = nb::typed<nb::list, nb::typed<nb::list, nb::any>>;

Rows rows_of(const Table& table, std::size_t begin, std::size_t end, const auto& convert) {
  nb::list rows;
  std::vector<Cell> cells(table.columns.size());
  for (std::size_t index = begin; index < std::min(end, table.row_count); ++index) {
    table.fill_row(index, cells);
    nb::list row;
    for (const Cell& cell : cells) row.append(convert(cell));
    rows.append(row);
  }
  return nb::borrow<Rows>(rows);
}

nb::object stream_of(const ArrowTable& table) {
  auto stream = std::make_unique<ArrowArrayStream>();
  table.export_to(*stream);
  return nb::capsule(stream.release(), "arrow_array_stream", [](void* pointer) noexcept {
    const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(pointer));
    // A reader takes the stream over by clearing this.
    if (owned->release != nullptr) owned->release(owned.get());
  });
}

ArrowTable to_arrow(const Table& table, const nb::dict& given) {
  RunOptions run;
  Keywords(given).read(run);
  std::optional<ArrowTable> converted;
  run_job(run, nb::none(), [&] {
    Runtime runtime(run);
    converted.emplace(table, runtime);
  });
  return std::move(*converted);
}

void write(const ResultWriter& writer, const Table& table, const nb::dict& given) {
  if (!writer)
    throw nb::value_error("no rows were kept: this was a dry run, or they went to output=");
  RunOptions run;
  std::string path;
  Keywords keywords(given);
  keywords.read(run);
  keywords.read("path", path);
  run_job(run, nb::none(), [&] { writer(table, path, run); });
}

}  // namespace

void bind_table(nb::module_& module) {
  nb::class_<ArrowTable>(module, "ArrowTable").def("stream", stream_of);
  make_picklable(nb::class_<ResultWriter>(module, "ResultWriter").def("__call__", write));

  nb::class_<Table> binding(module, "Table");
  make_picklable(binding);
  binding.def_ro("row_count", &Table::row_count)
      .def("names",
           [](const Table& table) {
             std::vector<std::string> names;
             names.reserve(table.columns.size());
             for (const Column& column : table.columns) names.push_back(to_valid_utf8(column.name));
             return names;
           })
      .def("values", [](const Table& table, std::size_t begin,
                        std::size_t end) { return rows_of(table, begin, end, CellConverter()); })
      .def("readable_texts",
           [](const Table& table, std::size_t begin, std::size_t end) {
             return rows_of(table, begin, end, readable_text);
           })
      .def("draw", [](const Table& table, std::size_t width,
                      std::size_t most_rows) { return draw_table(table, {width}, most_rows); })
      .def("to_arrow", to_arrow);
}

}  // namespace finetooth
