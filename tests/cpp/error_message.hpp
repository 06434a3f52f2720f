#pragma once

#include <string>

#include "finetooth/error.hpp"

namespace finetooth {

/// Of the Error that the call throws, so that a test can tell it from any other. Empty if none.
std::string error_message(const auto& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace finetooth
