#include "logs/groups.hpp"

#include "dataset/stages.hpp"
#include "logs/log_stage.hpp"
#include "logs/time_steps.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

/// Emits each line's group as a key, for a sum to count.
class Grouper final : public LineOperator {
 public:
  static constexpr const char* kind = "logs.group";
  using Settings = Grouping;

  Grouper(const Query& query, const Settings& settings, Operator& next)
      : LineOperator(query, next), settings_(settings), next_(next) {
    for (const std::string& name : settings.by) fields_.push_back(lines().bind(name));
  }

 private:
  void scan() override {
    keys_.clear();
    ends_.clear();
    while (lines().next()) {
      if (settings_.by_time) append_value(bucket(), keys_);
      for (const std::size_t field : fields_) {
        const Value value = lines().field(field);
        // Versions 1.1 and 1.10 must stay apart.
        if (value.kind == Value::Kind::real && !value.text.empty()) {
          append_value(Value::of_text(value.text), keys_);
        } else {
          append_value(value, keys_);
        }
      }
      ends_.push_back(keys_.size());
    }
    if (!settings_.by_time && !ends_.empty()) out().emit(all_groups, raw_bytes(ends_.size()));
    keys_.append(read_slack, '\0');
    views_.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      views_.emplace_back(keys_.data() + start, end - start);
      start = end;
    }
    next_.push({views_});
  }

  Value bucket() {
    const std::optional<Time> time = lines().time();
    if (!time) return {};
    if (settings_.step == 0 && (*time < earliest_ || *time > latest_)) {
      earliest_ = std::min(earliest_, *time);
      latest_ = std::max(latest_, *time);
      safe_step_ = step_dividing_any_for(latest_ - earliest_, buckets_on_a_screen);
    }
    return Value::of_time(round_down(*time, settings_.step == 0 ? safe_step_ : settings_.step));
  }

  const Settings& settings_;
  Operator& next_;
  std::vector<std::size_t> fields_;
  std::string keys_;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> views_;
  Time earliest_ = INT64_MAX;
  Time latest_ = INT64_MIN;
  Time safe_step_ = 1;
};

}  // namespace

void register_count(Registry& registry) { LogStage<Grouper>::add_to(registry); }

Plan counted_groups(LogJob& job, Grouping settings) {
  const Plan text = job.text({.fields = settings.by, .needs_records = settings.by_time});
  const std::size_t partitions =
      settings.by.empty() && !settings.by_time ? 1 : Plan::usual_partitions;
  return text.then(log_stage<Grouper>(job.query(), std::move(settings)))
      .reduce_by_key(sum_combiner(), Plan::Order::any, partitions);
}

std::vector<std::string> group_fields(const LogOptions& options) {
  std::vector<std::string> names;
  for (const std::string& name : options.by) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void add_group_columns(const std::vector<std::string>& by, std::vector<Column>& columns) {
  for (const std::string& name : by) {
    const bool taken = name == "count" || name == "percent" ||
                       std::ranges::count(columns, name, &Column::name) > 0;
    columns.push_back({taken ? "record." + name : name});
  }
}

}  // namespace finetooth
