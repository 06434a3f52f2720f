#include "base/thread_pool.hpp"

#include <taskflow/taskflow.hpp>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace finetooth {
namespace {

/// Shared, because a worker may come to a loop after the caller has left it.
class Loop {
 public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& body)
      : count_(count), body_(body), unfinished_(count) {}

  void work() {
    std::size_t taken = 0;
    for (std::size_t index = 0; (index = next_++) < count_; ++taken) {
      if (index > first_failed_) continue;
      try {
        body_(index);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (index < first_failed_) {
          first_failed_ = index;
          failure_ = std::current_exception();
        }
      }
    }
    if (taken == 0) return;
    const std::scoped_lock lock(mutex_);
    unfinished_ -= taken;
    if (unfinished_ == 0) finished_.notify_one();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& body_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  /// No std::latch: it waits inside libstdc++, where ThreadSanitizer cannot see what it orders.
  std::size_t unfinished_;
  std::condition_variable finished_;
  std::atomic<std::size_t> first_failed_ = SIZE_MAX;
  std::exception_ptr failure_;
};

}  // namespace

struct ThreadPool::Workers : tf::Executor {
  using tf::Executor::Executor;
};

ThreadPool::ThreadPool(unsigned threads)
    : size_(threads), workers_(threads > 1 ? std::make_unique<Workers>(threads) : nullptr) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::for_each_index(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || !workers_) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  // An outside caller only waits: it could not join the inner loops of the others later.
  const bool caller_works = workers_->this_worker_id() >= 0;
  const auto loop = std::make_shared<Loop>(count, body);
  for (std::size_t i = caller_works ? 1 : 0; i < std::min<std::size_t>(count, size_); ++i) {
    workers_->silent_async([loop] { loop->work(); });
  }
  if (caller_works) loop->work();
  loop->wait();
}

}  // namespace finetooth
