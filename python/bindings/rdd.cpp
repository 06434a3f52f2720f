// The passes that an RDD's workers run. finetooth._rdd.flow is their one caller.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bytes.hpp"
#include "dataset/stages.hpp"
#include "expression/machine.hpp"
#include "expression/stage.hpp"
#include "job.hpp"
#include "rdd/background_pass.hpp"
#include "rdd/input.hpp"
#include "rdd/output.hpp"
#include "rdd_objects.hpp"

namespace finetooth {
namespace {

using expression::Layout;
using expression::Program;
using namespace nb::literals;
using Unlocked = nb::gil_scoped_release;

/// A program, and a Python function from items to items that does the same.
struct Compiled {
  Program program;
  nb::callable in_python;
};

/// Turns what a pass reads into the records of one layout.
struct Converter {
  RddObjects objects;
  expression::SortKeys sort_keys;

  StagePointer stage(const std::optional<Compiled>& compiled, Layout input, Layout output) {
    if (!compiled) return nullptr;
    const auto fallback = [this, input, in_python = compiled->in_python](
                              std::string_view key, std::string_view value, auto& out) {
      const nb::gil_scoped_acquire locked;
      nb::list items;
      objects.read(input, key, value, items);
      const nb::object results = in_python(items);
      for (const nb::handle result : results) objects.write(result, out);
    };
    return program_stage(compiled->program, input, output, fallback, sort_keys);
  }
};

class Reader {
 public:
  Reader(rdd::Session& session, rdd::Input input, const std::optional<Compiled>& compiled)
      : layout_(compiled ? Layout::items : input.layout),
        stage_(converter_.stage(compiled, input.layout, Layout::items)) {
    pass_.emplace(session.options(),
                  [this, input = std::move(input)](Runtime& runtime, const Consumer& consumer) {
                    // Python would otherwise make and drop a thread state for each fallback.
                    const nb::gil_scoped_acquire thread_state;
                    const Unlocked unlocked;
                    input.run(stage_, runtime, [&](const Batch& batch) {
                      // A fallback must not keep the GIL from the thread that it waits for.
                      std::optional<Unlocked> while_waiting;
                      if (PyGILState_Check() != 0) while_waiting.emplace();
                      return consumer(batch);
                    });
                  });
  }
  ~Reader() { close(); }

  std::optional<nb::list> next_items() {
    std::optional<Batch> batch;
    if (pass_) {
      const Unlocked unlocked;
      batch = pass_->next();
    }
    if (!batch) return std::nullopt;
    nb::list items;
    for (std::size_t i = 0; i < batch->size(); ++i) {
      objects_.read(layout_, batch->keys[i], batch->value(i), items);
    }
    return items;
  }

  void close() {
    const Unlocked unlocked;
    pass_.reset();
  }

 private:
  RddObjects objects_;
  Converter converter_;
  Layout layout_;
  StagePointer stage_;
  std::optional<rdd::BackgroundPass> pass_;
};

class Writer {
 public:
  Writer(rdd::Session& session, Exchange exchange, Layout layout)
      : runtime_(session.runtime()), layout_(layout), output_(std::move(exchange), runtime_) {}

  void add_input(const rdd::Input& input, const std::optional<Compiled>& compiled) {
    const StagePointer stage = converter_.stage(compiled, input.layout, layout_);
    const Unlocked unlocked;
    input.run(stage, runtime_, [this](const Batch& batch) {
      output_.sink().push(batch);
      return true;
    });
    output_.sink().close();
  }

  void add_items(const nb::iterable& items, const std::optional<Compiled>& compiled) {
    const StagePointer stage = converter_.stage(compiled, Layout::items, layout_);
    const std::unique_ptr<Operator> first =
        stage ? stage->start(output_.sink(), runtime_) : nullptr;
    expression::RecordWriter out(first ? Layout::items : layout_, first ? *first : output_.sink(),
                                 converter_.sort_keys);
    RddObjects objects;
    for (const nb::handle item : items) objects.write(item, out);
    out.flush();
    output_.sink().close();
    met_foreign_ |= objects.met_foreign();
  }

  std::uint64_t finish_in_file(const std::string& path) { return output_.finish_in_file(path); }
  std::vector<nb::bytes> finish_as_blobs() { return bytes_of_each(output_.finish_as_blobs()); }
  std::uint64_t records() const { return output_.records(); }
  bool met_foreign() const { return met_foreign_ || converter_.objects.met_foreign(); }
  std::string sort_shape() const { return converter_.sort_keys.shape(); }

 private:
  Runtime& runtime_;
  Layout layout_;
  rdd::Output output_;
  Converter converter_;
  bool met_foreign_ = false;
};

void bind_program(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def(nb::init<>())
      .def_rw("register_count", &Program::register_count)
      .def_rw("line_filter", &Program::line_filter)
      .def_rw("counts_words_from", &Program::counts_words_from)
      .def(
          "set_constant",
          [](Program& program, std::size_t place, nb::handle constant) {
            RddObjects objects;
            ByteBuffer encoded;
            append_value(objects.value_of(constant), encoded);
            program.constants.emplace_back(place, encoded.view());
          },
          "place"_a, "constant"_a.none())
      .def("add",
           [](Program& program, std::string name, std::size_t target,
              std::vector<std::size_t> operands, std::vector<std::string> texts) {
             program.instructions.push_back(
                 {std::move(name), target, std::move(operands), std::move(texts)});
           })
      .def("check", [](const Program& program) { const expression::Machine machine(program); });

  nb::class_<Compiled>(module, "Compiled").def(nb::init<Program, nb::callable>());
}

void bind_exchange(nb::module_& module) {
  nb::class_<Exchange>(module, "Exchange")
      .def_static("by_hash",
                  [](std::size_t partitions) {
                    return Exchange{.placement = Exchange::Placement::by_hash,
                                    .partitions = partitions};
                  })
      .def_static("by_range",
                  [](std::size_t partitions, const std::vector<nb::bytes>& bounds) {
                    Exchange exchange{.placement = Exchange::Placement::by_range,
                                      .partitions = partitions};
                    for (const nb::bytes& bound : bounds)
                      exchange.bounds.emplace_back(view_of(bound));
                    return exchange;
                  })
      .def_rw("sorted", &Exchange::sorted)
      .def_rw("descending", &Exchange::descending)
      .def_rw("limit", &Exchange::limit)
      .def_rw("any_order", &Exchange::any_order)
      .def("add_counts", [](Exchange& exchange) { exchange.combiner = sum_combiner(); })
      .def("gather_entries", [](Exchange& exchange) { exchange.combiner = join_combiner(); })
      .def("merge_entries", [](Exchange& exchange, const Program& program) {
        exchange.combiner = program_combiner(program);
      });

  module.def("sort_key", [](nb::handle key) {
    RddObjects objects;
    ByteBuffer bytes;
    expression::SortKeys().append(objects.value_of(key), bytes);
    return bytes_of(bytes.view());
  });
}

void bind_session(nb::module_& module) {
  nb::class_<rdd::ListedSplit>(module, "ListedSplit")
      .def_prop_ro("path", [](const rdd::ListedSplit& split) { return bytes_of(split.path); })
      .def_ro("size", &rdd::ListedSplit::size)
      .def_prop_ro("saved", [](const rdd::ListedSplit& split) { return bytes_of(split.saved); });
  module.def("list_splits", [](const std::vector<nb::bytes>& paths, bool anonymous,
                               std::uint64_t min_partitions) {
    InputOptions inputs{.anonymous = anonymous};
    for (const nb::bytes& path : paths) inputs.paths.emplace_back(view_of(path));
    RunOptions run;
    std::vector<rdd::ListedSplit> splits;
    run_job(run, nb::none(), [&] { splits = rdd::list_splits(inputs, min_partitions, run); });
    return splits;
  });

  const nb::class_<rdd::Input> input(module, "Input");
  nb::class_<rdd::Session>(module, "Session")
      .def(nb::init<const RunOptions&, bool>())
      .def(
          "text",
          [](rdd::Session& session, const nb::bytes& split) {
            return session.text(view_of(split));
          },
          nb::keep_alive<0, 1>())
      .def_static("stored",
                  [](const std::string& path, const std::vector<std::uint64_t>& places,
                     std::size_t index, const Exchange& written_by, Layout layout) {
                    return rdd::Session::stored(path, places, index, written_by, layout);
                  })
      .def(
          "blobs",
          [](rdd::Session& session, const std::vector<nb::bytes>& blobs, const Exchange& written_by,
             Layout layout) { return session.blobs(views_of(blobs), written_by, layout); })
      .def("whole_file",
           [](rdd::Session& session, const nb::bytes& split) {
             return bytes_of(session.whole_file(view_of(split)));
           })
      .def(
          "count",
          [](rdd::Session& session, const rdd::Input& input,
             const std::optional<Compiled>& compiled) {
            Converter converter;
            const StagePointer stage = converter.stage(compiled, input.layout, Layout::nothing);
            const Unlocked unlocked;
            return input.run(stage, session.runtime(), {});
          },
          "input"_a, "compiled"_a.none())
      .def("sample_keys", [](rdd::Session& session, const rdd::Input& input, std::size_t count) {
        std::vector<nb::bytes> keys;
        input.run(sample_stage(count), session.runtime(), [&](const Batch& batch) {
          for (const std::string_view key : batch.keys) keys.push_back(bytes_of(key));
          return true;
        });
        return keys;
      });
}

}  // namespace

void bind_rdd(nb::module_& module) {
  nb::enum_<Layout>(module, "Layout")
      .value("lines", Layout::lines)
      .value("items", Layout::items)
      .value("ordered", Layout::ordered)
      .value("pairs", Layout::pairs)
      .value("counts", Layout::counts)
      .value("nothing", Layout::nothing);
  bind_program(module);
  bind_exchange(module);
  bind_session(module);

  nb::class_<Reader>(module, "Reader")
      .def(nb::init<rdd::Session&, rdd::Input, const std::optional<Compiled>&>(), "session"_a,
           "input"_a, "compiled"_a.none(), nb::keep_alive<1, 2>())
      .def("next_items", &Reader::next_items)
      .def("close", &Reader::close);

  nb::class_<Writer>(module, "Writer")
      .def(nb::init<rdd::Session&, Exchange, Layout>(), nb::keep_alive<1, 2>())
      .def("add_input", &Writer::add_input, "input"_a, "compiled"_a.none())
      .def("add_items", &Writer::add_items, "items"_a, "compiled"_a.none())
      .def("finish_in_file", &Writer::finish_in_file)
      .def("finish_as_blobs", &Writer::finish_as_blobs)
      .def_prop_ro("records", &Writer::records)
      .def_prop_ro("met_foreign", &Writer::met_foreign)
      .def_prop_ro("sort_shape", &Writer::sort_shape);
}

}  // namespace finetooth
