#include "job.hpp"

#include <nanobind/stl/string.h>

#include <future>
#include <mutex>

#include "base/machine.hpp"
#include "finetooth/error.hpp"

namespace finetooth {
namespace {

constexpr std::chrono::milliseconds patience(50);

PyObject* exception_type_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::denied:
      return PyExc_PermissionError;
    case ErrorKind::vanished:
    case ErrorKind::not_found:
      return PyExc_FileNotFoundError;
    case ErrorKind::network:
      return PyExc_ConnectionError;
    case ErrorKind::changed:
    case ErrorKind::system:
      return PyExc_OSError;
    case ErrorKind::crashed:
    case ErrorKind::cancelled:
      return PyExc_RuntimeError;
    default:
      return PyExc_ValueError;
  }
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A message can quote a file name that is not UTF-8.
    const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
    const nb::object reword = nb::module_::import_("finetooth._wording").attr("name_keywords");
    PyErr_SetObject(exception_type_of(error.kind()), reword(message).ptr());
  }
}

}  // namespace

void run_job(RunOptions& run, nb::handle show_progress, const std::function<void()>& work) {
  std::atomic<bool> cancel = false;
  std::mutex progress_mutex;
  std::optional<Progress> progress;
  run.cancel = &cancel;
  if (!show_progress.is_none()) {
    run.on_progress = [&](const Progress& latest) {
      const std::lock_guard lock(progress_mutex);
      progress = latest;
    };
  }

  std::future<void> job = std::async(std::launch::async, work);
  const auto is_running = [&] {
    const nb::gil_scoped_release unlocked;
    return job.wait_for(patience) != std::future_status::ready;
  };
  const auto take_progress = [&] {
    const std::lock_guard lock(progress_mutex);
    return std::exchange(progress, std::nullopt);
  };
  try {
    while (is_running()) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (const auto latest = take_progress()) show_progress(*latest);
    }
  } catch (const std::exception&) {
    cancel = true;
    const nb::gil_scoped_release unlocked;
    job.wait();
    throw;
  }
  job.get();
}

void bind_job(nb::module_& module) {
  nb::register_exception_translator(translate_error);
  module.def("usable_cpus", usable_cpus);
  module.def("usable_memory", usable_memory);

  nb::class_<Progress>(module, "Progress")
      .def_ro("files_done", &Progress::files_done)
      .def_ro("files_total", &Progress::files_total)
      .def_ro("bytes_done", &Progress::bytes_done)
      .def_ro("bytes_total", &Progress::bytes_total);

  nb::class_<RunOptions>(module, "RunOptions")
      .def(nb::init<>())
      .def_rw("threads", &RunOptions::threads)
      .def_rw("memory_limit", &RunOptions::memory_limit)
      .def_rw("temp_dir", &RunOptions::temp_dir);
}

}  // namespace finetooth
