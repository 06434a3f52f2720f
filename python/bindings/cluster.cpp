#include "cluster.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "api/worker.hpp"
#include "bytes.hpp"
#include "cli/command_line.hpp"
#include "cli/interrupt.hpp"
#include "job.hpp"

namespace finetooth {
namespace {

using Locked = nb::gil_scoped_acquire;

Error error_from(nb::handle exception) {
  const auto is = [&](nb::handle type) { return nb::isinstance(exception, type); };
  const nb::object crash = nb::module_::import_("finetooth._executor").attr("WorkerCrashed");
  const ErrorKind kind = is(crash)                   ? ErrorKind::crashed
                         : is(PyExc_ConnectionError) ? ErrorKind::network
                         : is(PyExc_ValueError)      ? ErrorKind::usage
                                                     : ErrorKind::system;
  return {kind, nb::str(exception).c_str()};
}

template <class Call>
auto in_python(const Call& call) {
  const Locked locked;
  try {
    return call();
  } catch (const nb::python_error& error) {
    throw error_from(error.value());
  }
}

/// A reference that may be dropped without the GIL.
class Reference {
 public:
  explicit Reference(nb::handle object) : object_(nb::borrow(object)) {}
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() {
    const Locked locked;
    object_.reset();
  }

  nb::handle get() const { return object_; }

 private:
  nb::object object_;
};

struct PythonBlob final : RemoteBlob {
  explicit PythonBlob(nb::handle blob) : python(blob) {
    size = nb::cast<std::uint64_t>(blob.attr("size"));
  }
  Reference python;
};

nb::list list_of(const RemoteBlobs& blobs) {
  nb::list list;
  for (const auto& blob : blobs) list.append(dynamic_cast<const PythonBlob&>(*blob).python.get());
  return list;
}

class PythonCluster final : public Cluster {
 public:
  explicit PythonCluster(nb::handle engine) : engine_(engine) {}

  Size size() override {
    return in_python([&] {
      const auto [workers, threads] = nb::cast<std::pair<std::size_t, std::size_t>>(call("size"));
      return Size{workers, threads};
    });
  }

  void submit(std::uint64_t ticket, const ClusterTask& task, bool divisible) override {
    in_python([&] {
      call("submit", ticket, task.kind, bytes_of(task.bytes), list_of(task.inputs), divisible);
    });
  }

  std::vector<ClusterAnswer> wait() override {
    return in_python([&] {
      std::vector<ClusterAnswer> answers;
      for (const nb::handle each : call("wait")) {
        ClusterAnswer& answer = answers.emplace_back(nb::cast<std::uint64_t>(each.attr("ticket")));
        if (!each.attr("failure").is_none()) answer.failure = error_from(each.attr("failure"));
        answer.bytes = view_of(nb::cast<nb::bytes>(each.attr("data")));
        for (const nb::handle blob : each.attr("blobs")) {
          answer.blobs.push_back(std::make_shared<PythonBlob>(blob));
        }
      }
      return answers;
    });
  }

  void cancel() override {
    in_python([&] { call("cancel"); });
  }

  std::optional<std::vector<std::string>> fetch(const RemoteBlobs& blobs) override {
    return in_python([&]() -> std::optional<std::vector<std::string>> {
      const nb::object fetched = call("fetch", list_of(blobs));
      if (fetched.is_none()) return std::nullopt;
      std::vector<std::string> all;
      for (const nb::handle blob : fetched) all.emplace_back(view_of(nb::cast<nb::bytes>(blob)));
      return all;
    });
  }

 private:
  nb::object call(const char* method, const auto&... arguments) {
    return engine_.get().attr(method)(arguments...);
  }

  Reference engine_;
};

std::pair<nb::bytes, std::vector<nb::bytes>> call_task(ClusterTask::Kind kind,
                                                       const nb::bytes& task,
                                                       const std::vector<nb::bytes>& inputs,
                                                       RunOptions run, nb::handle meanwhile) {
  const std::string_view bytes = view_of(task);
  const std::vector<std::string_view> views = views_of(inputs);
  WorkerOutput output;
  run_job(run, meanwhile, [&] { output = run_cluster_task(kind, bytes, views, run); });
  return {bytes_of(output.answer), bytes_of_each(std::move(output.blobs))};
}

int call_command_line(const std::vector<nb::bytes>& arguments, nb::handle connect) {
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (const nb::bytes& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  const nb::gil_scoped_release unlocked;
  return run_command_line(static_cast<int>(argv.size()), argv.data(), add_all_commands,
                          [connect](const std::string& address, const RunOptions& run) {
                            auto cluster = in_python([&] {
                              return as_cluster(connect(address, run.threads, run.memory_limit));
                            });
                            // Python had Ctrl-C while it waited for workers.
                            catch_interrupts();
                            return cluster;
                          });
}

}  // namespace

std::unique_ptr<Cluster> as_cluster(nb::handle engine) {
  return engine.is_none() ? nullptr : std::make_unique<PythonCluster>(engine);
}

void bind_cluster(nb::module_& module) {
  nb::enum_<ClusterTask::Kind>(module, "TaskKind")
      .value("audit", ClusterTask::Kind::audit)
      .value("logs", ClusterTask::Kind::logs);
  module.def("run_cluster_task", call_task);
  module.def("run_command_line", call_command_line);
}

}  // namespace finetooth
