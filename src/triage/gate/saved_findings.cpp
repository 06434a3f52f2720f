#include "triage/gate/saved_findings.hpp"

#include <arrow/array/array_base.h>
#include <arrow/csv/reader.h>
#include <arrow/io/memory.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <simdjson.h>

#include <array>
#include <stdexcept>

#include "base/fail.hpp"
#include "triage/names.hpp"

namespace finetooth {
namespace {

using Findings = std::vector<SavedFinding>;

constexpr std::array<std::pair<std::string_view, std::string SavedFinding::*>, 5> fields = {
    {{"file", &SavedFinding::file},
     {"partition", &SavedFinding::partition},
     {"column_name", &SavedFinding::column},
     {"kind", &SavedFinding::kind},
     {"severity", &SavedFinding::severity}}};

constexpr const char* not_findings =
    "it lacks the columns file, column_name and kind, which --findings writes";

bool is_required(std::string_view name) { return name != "partition" && name != "severity"; }

template <class Value>
Value checked(arrow::Result<Value> result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return *std::move(result);
}

std::shared_ptr<arrow::io::BufferReader> input_of(std::string_view bytes) {
  return std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
}

Findings findings_of(const arrow::Table& table) {
  Findings findings(table.num_rows());
  const std::vector<std::string> names = table.ColumnNames();
  for (const auto& [name, member] : fields) {
    const auto found =
        std::ranges::find(names, name, [](auto& each) { return lower_case(trimmed(each)); });
    if (found == names.end() && is_required(name)) throw std::runtime_error(not_findings);
    if (found == names.end()) continue;
    auto finding = findings.begin();
    for (const auto& chunk : table.column(static_cast<int>(found - names.begin()))->chunks()) {
      for (std::int64_t row = 0; row < chunk->length(); ++row, ++finding) {
        if (chunk->IsValid(row)) (*finding).*member = checked(chunk->GetScalar(row))->ToString();
      }
    }
  }
  return findings;
}

Findings from_parquet(std::string_view bytes) {
  const auto reader =
      checked(parquet::arrow::OpenFile(input_of(bytes), arrow::default_memory_pool()));
  return findings_of(*checked(reader->ReadTable()));
}

Findings from_csv(std::string_view text) {
  // A spreadsheet may have saved it with another separator, or below a title.
  const std::size_t heading = lower_case(text.substr(0, 1 << 16)).find("column_name");
  if (heading == text.npos) throw std::runtime_error(not_findings);
  text.remove_prefix(text.find_last_of("\r\n", heading) + 1);
  auto parse = arrow::csv::ParseOptions::Defaults();
  parse.delimiter = text[std::min(text.find_first_of(",;\t|"), text.size() - 1)];
  parse.newlines_in_values = true;
  parse.invalid_row_handler = [](const arrow::csv::InvalidRow& row) {
    return row.actual_columns == 1 ? arrow::csv::InvalidRowResult::Skip
                                   : arrow::csv::InvalidRowResult::Error;
  };
  auto read = arrow::csv::ReadOptions::Defaults();
  read.use_threads = false;
  auto convert = arrow::csv::ConvertOptions::Defaults();
  convert.default_column_type = arrow::utf8();
  convert.check_utf8 = false;
  const std::string lines = std::string(text) + '\n';
  const auto reader = checked(arrow::csv::TableReader::Make(arrow::io::default_io_context(),
                                                            input_of(lines), read, parse, convert));
  Findings findings = findings_of(*checked(reader->Read()));
  for (SavedFinding& finding : findings) {
    for (const auto& [name, member] : fields) {
      // The guard against spreadsheets.
      if ((finding.*member).starts_with('\'')) (finding.*member).erase(0, 1);
    }
  }
  return findings;
}

void add_json(simdjson::dom::element element, Findings& findings) {
  if (element.is_array()) {
    for (const simdjson::dom::element item : simdjson::dom::array(element))
      add_json(item, findings);
    return;
  }
  if (element["kind"].error() != simdjson::SUCCESS) throw std::runtime_error(not_findings);
  SavedFinding& finding = findings.emplace_back();
  for (const auto& [name, member] : fields) {
    if (std::string_view text; element[name].get(text) == simdjson::SUCCESS) finding.*member = text;
  }
}

Findings from_json(std::string_view text) {
  const simdjson::padded_string padded(text);
  simdjson::dom::parser parser;
  simdjson::dom::document_stream documents = parser.parse_many(padded, padded.size());
  Findings findings;
  for (auto document : documents) add_json(document.value(), findings);
  if (documents.truncated_bytes() > 0) throw std::runtime_error("its JSON ends early");
  return findings;
}

}  // namespace

Findings parse_findings(const std::string& bytes, const std::string& path) try {
  const std::string_view text = trimmed(bytes);
  if (text.empty()) return {};
  if (text.starts_with("PAR1")) return from_parquet(bytes);
  return text.starts_with('[') || text.starts_with('{') ? from_json(text) : from_csv(bytes);
} catch (const simdjson::simdjson_error&) {
  fail(ErrorKind::usage, "cannot read --baseline {}: it is not valid JSON, or nests over {} deep",
       path, simdjson::DEFAULT_MAX_DEPTH);
} catch (const std::exception& error) {
  const std::string_view why = error.what();
  fail(ErrorKind::usage, "cannot read --baseline {}: {}", path, why.substr(0, why.find('\n')));
}

}  // namespace finetooth
