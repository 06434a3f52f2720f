#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "areas.hpp"

namespace finetooth {

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes bytes_of(std::string_view view) { return nb::bytes(view.data(), view.size()); }

inline std::vector<std::string_view> views_of(const std::vector<nb::bytes>& all) {
  std::vector<std::string_view> views;
  views.reserve(all.size());
  for (const nb::bytes& bytes : all) views.push_back(view_of(bytes));
  return views;
}

/// Frees each blob once it is copied.
inline std::vector<nb::bytes> bytes_of_each(std::vector<std::string> blobs) {
  std::vector<nb::bytes> all;
  all.reserve(blobs.size());
  for (std::string& blob : blobs) all.push_back(bytes_of(std::exchange(blob, {})));
  return all;
}

}  // namespace finetooth
