#include "dataset/engine.hpp"

#include <algorithm>

#include "dataset/stages.hpp"

namespace finetooth {

using Placement = Exchange::Placement;

/// One of: text, partitions at hand, or parents that have yet to write them.
struct Plan::Source {
  TextInput text;
  std::vector<Partition> partitions;
  std::vector<Plan> parents;
  Exchange exchange;
};

Plan Plan::of_text(TextInput text) {
  return Plan(std::make_shared<Source>(Source{.text = std::move(text)}));
}

Plan Plan::of_partitions(std::vector<Partition> partitions) {
  return Plan(std::make_shared<Source>(Source{.partitions = std::move(partitions)}));
}

Plan Plan::exchanged(std::vector<Plan> parents, Exchange exchange) {
  return Plan(std::make_shared<Source>(
      Source{.parents = std::move(parents), .exchange = std::move(exchange)}));
}

Plan Plan::then(StagePointer stage) const {
  Plan longer = *this;
  longer.stages_.push_back(std::move(stage));
  return longer;
}

Plan Plan::reduce_by_key(CombinerPointer combiner, Order order, std::size_t partitions) const {
  return exchanged({*this}, {.placement = Placement::by_hash,
                             .partitions = partitions,
                             .combiner = std::move(combiner),
                             .any_order = order == Order::any});
}

Plan Plan::distinct() const { return reduce_by_key(first_combiner()); }

Plan Plan::sort_by_key(bool descending, Order order, std::size_t partitions) const {
  return exchanged({*this}, {.placement = Placement::by_range,
                             .partitions = partitions,
                             .sorted = true,
                             .descending = descending,
                             .any_order = order == Order::any});
}

Plan Plan::limited_to(std::uint64_t count) const {
  if (!stages_.empty() || !source_->exchange.sorted || count == no_limit) return *this;
  Exchange top = source_->exchange;
  top.limit = std::min(top.limit, count);
  top.partitions = 1;
  return exchanged(source_->parents, std::move(top));
}

std::size_t Plan::partition_count() const {
  if (source_->parents.empty()) return source_->text.splits.size() + source_->partitions.size();
  if (source_->exchange.placement != Placement::by_input) return source_->exchange.partitions;
  std::size_t count = 0;
  for (const Plan& parent : source_->parents) count += parent.partition_count();
  return count;
}

void Engine::for_each(const Plan& plan, const TakeOne& take, std::uint64_t limit) {
  if (limit == 0) return;
  for_each_batch(plan.limited_to(limit), [&](const Batch& batch) {
    for (std::size_t i = 0; i < batch.size() && limit > 0; ++i, --limit) {
      take(batch.keys[i], batch.value(i));
    }
    return limit > 0;
  });
}

void Engine::for_each_batch(const Plan& plan, const Consumer& consumer) {
  run(last_pass(plan), consumer);
}

std::uint64_t Engine::count(const Plan& plan) {
  Task task = last_pass(plan);
  task.output.placement = Placement::discard;
  return run(task).records;
}

Plan Engine::cache(const Plan& plan) {
  return Plan::of_partitions(run(last_pass(plan)).partitions);
}

void Engine::number_lines(TextInput& text) {
  TextInput ranges{{}, text.options, text.framing, text.files};
  const auto is_followed = [](const Split& split) { return split.end < split.file.size; };
  std::ranges::copy_if(text.splits, std::back_inserter(ranges.splits), is_followed);
  if (ranges.splits.empty()) return;
  count(Plan::of_text(std::move(ranges)));
  auto report = split_reports_.begin();
  for (std::size_t i = 0; i < text.splits.size(); ++i) {
    if (!is_followed(text.splits[i])) continue;
    text.splits[i + 1].lines_before = text.splits[i].lines_before + report++->lines;
  }
}

std::vector<std::string> Engine::damaged_files() const {
  std::vector<std::string> lines;
  lines.reserve(damage_by_path_.size());
  for (const auto& [path, why] : damage_by_path_) lines.emplace_back(path).append(": ").append(why);
  return lines;
}

Task Engine::last_pass(const Plan& plan) {
  const Plan::Source& source = *plan.source_;
  Task task{.text = source.text,
            .partitions = source.partitions,
            .written_by = source.exchange,
            .stages = plan.stages_};
  if (!source.parents.empty()) task.partitions = exchange(source.parents, task.written_by);
  return task;
}

std::vector<Partition> Engine::exchange(std::vector<Plan> parents, Exchange& exchange) {
  // No worker may have to hold a whole sort.
  if (!is_local() && exchange.sorted && exchange.limit == no_limit && exchange.partitions == 1) {
    exchange.partitions = Plan::usual_partitions;
  }
  if (exchange.placement == Placement::by_range && exchange.partitions > 1 &&
      exchange.bounds.empty()) {
    choose_bounds(parents, exchange);
  }
  TaskResult all;
  if (exchange.placement != Placement::by_input) all.partitions.resize(exchange.partitions);
  for (const Plan& parent : parents) {
    Task task = last_pass(parent);
    task.output = exchange;
    all.append(run(task), exchange);
  }
  return std::move(all.partitions);
}

void Engine::choose_bounds(std::vector<Plan>& parents, Exchange& exchange) {
  constexpr std::size_t samples_per_partition = 32;
  std::vector<std::string> keys;
  for (Plan& parent : parents) {
    // The parent is read twice, but its stages must run once.
    parent = cache(parent);
    const std::size_t inputs = std::max<std::size_t>(parent.partition_count(), 1);
    for_each(parent.then(sample_stage(samples_per_partition * exchange.partitions / inputs + 1)),
             [&](std::string_view key, std::string_view) { keys.emplace_back(key); });
  }
  std::ranges::sort(keys);
  if (exchange.descending) std::ranges::reverse(keys);
  for (std::size_t i = 1; i < exchange.partitions && !keys.empty(); ++i) {
    exchange.bounds.push_back(keys[keys.size() * i / exchange.partitions]);
  }
}

TaskResult Engine::run(const Task& task, const Consumer& consumer) {
  const std::vector<Split>& splits = task.text.splits;
  for (const Split& split : splits) {
    runtime_.progress().expect(split.end == split.file.size ? 1 : 0, split.end - split.begin);
  }
  TaskResult result =
      is_local() ? run_task(task, runtime_, store_, consumer) : executor_->run(task, consumer);
  if (splits.empty()) return result;
  result.splits.resize(splits.size());
  for (std::size_t i = 0; i < splits.size(); ++i) {
    if (!result.splits[i].damage.empty()) {
      damage_by_path_.emplace(splits[i].file.path, result.splits[i].damage);
    }
  }
  split_reports_ = result.splits;
  return result;
}

}  // namespace finetooth
