#include <simdjson.h>

#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "delta/actions.hpp"

namespace finetooth {
namespace {

using simdjson::dom::element;

/// Writers leave a member out or make it null, as they please.
std::optional<element> member(element object, std::string_view name) {
  element value;
  if (simdjson::dom::object(object)[name].get(value) || value.is_null()) return std::nullopt;
  return value;
}

std::string text_of(element value) { return std::string(std::string_view(value)); }

FileAction file_action(element action) {
  FileAction file{text_of(action["path"])};
  if (const auto vector = member(action, "deletionVector")) {
    const auto offset = member(*vector, "offset");
    file.deleted = {text_of((*vector)["pathOrInlineDv"]), offset ? std::int64_t(*offset) : 0,
                    std::int64_t((*vector)["cardinality"])};
  }
  return file;
}

void read_line(element line, Actions& actions) {
  if (const auto add = member(line, "add")) actions.added.push_back(file_action(*add));
  if (const auto remove = member(line, "remove")) actions.removed.push_back(file_action(*remove));
  if (const auto sidecar = member(line, "sidecar")) {
    actions.sidecars.push_back(text_of((*sidecar)["path"]));
  }
  if (const auto protocol = member(line, "protocol")) {
    actions.protocol = Protocol{std::int64_t((*protocol)["minReaderVersion"])};
    if (const auto features = member(*protocol, "readerFeatures")) {
      for (const element feature : simdjson::dom::array(*features)) {
        actions.protocol->reader_features.push_back(text_of(feature));
      }
    }
  }
}

constexpr std::size_t block_size = 1 << 20;
/// The longest lines hold a schema or a file's statistics, at about 100 bytes a column.
constexpr std::size_t longest_line = 64 << 20;

/// A commit can add a million files, so only a block of it is held at a time.
void for_each_line(InputFile& file, std::uint64_t size,
                   const std::function<void(std::size_t number, std::string_view line)>& take) {
  std::string text;
  std::size_t number = 1;
  for (std::uint64_t offset = 0; offset < size; offset += block_size) {
    const std::size_t held = text.size();
    text.resize(held + std::min<std::uint64_t>(block_size, size - offset));
    file.read_at(offset, std::span(text).subspan(held));
    std::size_t start = 0, end = text.find('\n', held);
    if (std::min(end, text.size()) > longest_line) {
      fail(ErrorKind::too_large, "line {} is longer than the limit of {} MiB", number,
           longest_line >> 20);
    }
    for (; end != text.npos; start = end + 1, end = text.find('\n', start)) {
      take(number++, std::string_view(text).substr(start, end - start));
    }
    text.erase(0, start);
  }
  take(number, text);
}

}  // namespace

Actions read_json_actions(InputFile& file, std::uint64_t size) {
  Actions actions;
  simdjson::dom::parser parser;
  bool is_empty = true;
  for_each_line(file, size, [&](std::size_t number, std::string_view line) {
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
    is_empty = false;
    element parsed;
    const simdjson::error_code error = parser.parse(line.data(), line.size()).get(parsed);
    if (error == simdjson::DEPTH_ERROR) {
      fail(ErrorKind::too_large, "line {} nests over {} deep", number, parser.max_depth());
    }
    if (error != simdjson::SUCCESS) {
      fail(ErrorKind::corrupt, "line {} is not valid JSON", number);
    }
    try {
      read_line(parsed, actions);
    } catch (const simdjson::simdjson_error&) {
      fail(ErrorKind::corrupt, "line {} lacks a field of its action, or has one of the wrong type",
           number);
    }
  });
  if (is_empty) fail(ErrorKind::empty, "it is empty");
  return actions;
}

}  // namespace finetooth
