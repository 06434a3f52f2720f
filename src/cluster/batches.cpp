#include "cluster/batches.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace finetooth {
namespace {

using Order = BatchedWork::Order;

/// Opening an input costs about as much as reading this.
constexpr std::uint64_t bytes_to_open = 128 << 10;
/// For each thread of a worker. A task costs the driver and the scheduler a few milliseconds.
constexpr std::uint64_t smallest_batch = 4 << 20;
constexpr std::uint64_t usual_batch = 128 << 20;
/// Batches grow beyond the usual size so that a worker gets no more than about this many.
constexpr std::uint64_t batches_per_worker = 16;
/// Bounds an answer, and the work of finding the input that crashed a batch.
constexpr std::size_t most_inputs = 512;
/// One that runs, and one to follow it at once.
constexpr std::uint64_t tasks_per_worker = 2;

class Dealer {
 public:
  Dealer(const BatchedWork& work, Cluster& cluster) : work_(work), cluster_(cluster) {
    for (std::size_t i = 0; i < work.bytes.size(); ++i) total_ += weight_of(i);
    undealt_ = total_;
  }

  void run(Runtime& runtime) {
    while (taken_ < work_.bytes.size()) {
      runtime.throw_if_cancelled();
      fill_workers();
      if (!take_finished()) return;
      if (running_.empty()) continue;
      for (ClusterAnswer& answer : cluster_.wait()) settle(std::move(answer));
    }
  }

 private:
  struct Finished {
    InputSpan span;
    ClusterAnswer answer;
  };

  std::uint64_t weight_of(std::size_t input) const { return work_.bytes[input] + bytes_to_open; }

  std::optional<Error> known_crash(std::size_t input) const {
    return work_.known_crash ? work_.known_crash(input) : std::nullopt;
  }

  void fill_workers() {
    const Cluster::Size size = cluster_.size();
    const std::uint64_t room = tasks_per_worker * size.workers;
    while (running_.size() < room) {
      if (!suspects_.empty()) {
        start({suspects_.front(), 1});
        suspects_.pop_front();
      } else if (next_ < work_.bytes.size() &&
                 (work_.order != Order::paced || finished_.size() < room)) {
        start(next_batch(size));
      } else {
        return;
      }
    }
  }

  /// Batches shrink towards the end, so that the workers finish together.
  InputSpan next_batch(Cluster::Size size) {
    const std::uint64_t threads = size.threads / size.workers;
    std::uint64_t most =
        std::max(usual_batch * threads, total_ / batches_per_worker / size.workers);
    if (work_.order == Order::paced) most = std::min(usual_batch * threads, total_ - undealt_);
    const std::uint64_t in_flight = tasks_per_worker * size.workers;
    std::uint64_t least = smallest_batch * threads;
    if (work_.wants_few_tasks)
      least = std::clamp(total_ / in_flight + 1, least, usual_batch * threads);
    const std::uint64_t wanted = std::max(least, std::min(undealt_ / (2 * in_flight), most));

    InputSpan span{next_, 0};
    for (std::uint64_t weight = 0; weight < wanted && span.count < most_inputs;) {
      const bool stands_alone = known_crash(next_).has_value();
      if (stands_alone && span.count > 0) break;
      weight += weight_of(next_);
      undealt_ -= weight_of(next_);
      ++span.count;
      if (++next_ == work_.bytes.size() || stands_alone) break;
    }
    return span;
  }

  void start(InputSpan span) {
    if (std::optional<Error> crash = known_crash(span.first)) {
      finished_.emplace(span.first, Finished{span, {.failure = std::move(crash)}});
      return;
    }
    cluster_.submit(span.first, work_.make_task(span), span.count > 1);
    running_.emplace(span.first, span);
  }

  void settle(ClusterAnswer answer) {
    const InputSpan span = running_.extract(answer.ticket).mapped();
    if (answer.failure && answer.failure->kind() == ErrorKind::crashed && span.count > 1) {
      for (std::size_t i = 0; i < span.count; ++i) suspects_.push_back(span.first + i);
    } else {
      finished_.emplace(span.first, Finished{span, std::move(answer)});
    }
  }

  bool take_finished() {
    while (!finished_.empty() &&
           (work_.order == Order::as_finished || finished_.begin()->first == taken_)) {
      auto [span, answer] = std::move(finished_.extract(finished_.begin()).mapped());
      if (answer.failure && answer.failure->kind() != ErrorKind::crashed) {
        throw Error(*answer.failure);
      }
      taken_ += span.count;
      if (!work_.take(span, std::move(answer))) return false;
    }
    return true;
  }

  const BatchedWork& work_;
  Cluster& cluster_;
  std::uint64_t total_ = 0;
  std::uint64_t undealt_ = 0;
  std::size_t next_ = 0;
  std::size_t taken_ = 0;
  /// The inputs of batches whose worker died, to be run one by one.
  std::deque<std::size_t> suspects_;
  /// Both by the first input, which is also the ticket.
  std::map<std::size_t, InputSpan> running_;
  std::map<std::size_t, Finished> finished_;
};

}  // namespace

void run_in_batches(const BatchedWork& work, Cluster& cluster, Runtime& runtime) {
  // After a failure the job ends, and its front drops the cluster's tasks.
  Dealer(work, cluster).run(runtime);
  cluster.cancel();
}

}  // namespace finetooth
