// Values as bytes, for tasks and their results. Slow to compile: include it only in .cpp files.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>
#include <string>
#include <string_view>

namespace finetooth {

template <class... Values>
std::string to_bytes(const Values&... values) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive archive(stream);
  archive(values...);
  return std::move(stream).str();
}

template <class... Values>
void from_bytes(std::string_view bytes, Values&... values) {
  std::istringstream stream{std::string(bytes)};
  cereal::PortableBinaryInputArchive archive(stream);
  archive(values...);
}

template <class Value>
Value from_bytes(std::string_view bytes) {
  Value value{};
  from_bytes(bytes, value);
  return value;
}

}  // namespace finetooth
