// Running C++ work on behalf of Python.
#pragma once

#include <functional>
#include <optional>

#include "areas.hpp"
#include "finetooth/options.hpp"

namespace finetooth {

/// Runs `work` without the GIL, having pointed `run` at a cancel flag and a progress slot that last
/// until it returns. Meanwhile this thread runs Python's signal handlers and calls `show_progress`,
/// unless that is None. If either raises, the work is cancelled and the exception passed on.
void run_job(RunOptions& run, nb::handle show_progress, const std::function<void()>& work);

/// run_job for a function of the API, whose first argument has a member `run`.
template <typename Options, typename Function>
auto call_api(Function function, Options options, nb::handle show_progress, auto... more) {
  std::optional<decltype(function(options, more...))> result;
  run_job(options.run, show_progress, [&] { result = function(options, more...); });
  return std::move(*result);
}

}  // namespace finetooth
