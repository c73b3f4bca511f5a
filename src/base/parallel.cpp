#include "base/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include "throng/threads.hpp"

#ifdef THRONG_SANITIZE_THREAD
#include <sanitizer/tsan_interface.h>
#endif

namespace throng {
namespace {

// ThreadSanitizer cannot see into oneTBB, so these tell it where work passes from one thread to another.
#ifdef THRONG_SANITIZE_THREAD
constexpr auto hand_over = __tsan_release;
constexpr auto take_over = __tsan_acquire;
#else
constexpr auto hand_over = [](void* /*work*/) {};
constexpr auto take_over = hand_over;
#endif

}  // namespace

ThreadLimit::ThreadLimit(uint32_t threads)
    : control_(
          std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism, std::max(threads, 1U))) {}

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::exception_ptr failure;
  size_t failed_index = count;
  std::mutex mutex;
  const auto work = [&](size_t /*thread*/) {
    take_over(&failure);
    size_t index = 0;
    try {
      while ((index = next++) < count) task(index);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      if (index < std::exchange(failed_index, std::min(index, failed_index))) failure = std::current_exception();
    }
    hand_over(&failed_index);
  };
  hand_over(&failure);
  const size_t threads = std::min<size_t>(count, tbb::this_task_arena::max_concurrency());
  // Or a thread that waits here could take up a long background task, or one that needs a lock which it holds.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, threads, work, tbb::simple_partitioner()); });
  take_over(&failed_index);
  if (failure) std::rethrow_exception(failure);
}

struct Background::Queue {
  // ThreadSanitizer cannot see the shares being counted either.
  ~Queue() { const std::scoped_lock lock(mutex); }

  void serve() {
    std::unique_lock lock(mutex);
    if (tasks.empty()) return;
    std::function<void()> task = std::move(tasks.front());
    tasks.pop_front();
    ++running;
    lock.unlock();
    std::exchange(task, {})();
    lock.lock();
    if (--running == 0) idle.notify_all();
  }

  std::optional<tbb::task_arena> arena;
  std::mutex mutex;
  std::condition_variable idle;
  std::deque<std::function<void()>> tasks;  ///< oneTBB's own queue keeps no order, and cannot be emptied.
  uint32_t running = 0;
  bool stopped = false;
};

Background::Background(std::optional<uint32_t> threads) : queue_(std::make_shared<Queue>()) {
  const auto cores = static_cast<uint32_t>(tbb::info::default_concurrency());
  if (!threads) queue_->arena.emplace(tbb::task_arena::attach());
  // Asking for more workers than there are makes oneTBB print a warning.
  if (threads > 0U) queue_->arena.emplace(static_cast<int>(std::min(*threads, std::max(cores, 2U) - 1)), 0);
}

bool Background::has_threads() const {
  return queue_->arena.has_value();
}

void Background::post(std::function<void()> task) const {
  if (!has_threads()) return;
  {
    const std::scoped_lock lock(queue_->mutex);
    if (queue_->stopped) return;
    queue_->tasks.push_back(std::move(task));
  }
  // oneTBB reuses a task's memory unseen, so the task holds only a plain pointer.
  auto* const share = new std::shared_ptr(queue_);
  hand_over(share);
  queue_->arena->enqueue([share] {
    take_over(share);
    (*std::unique_ptr<std::shared_ptr<Queue>>(share))->serve();
  });
}

void Background::stop() const {
  std::unique_lock lock(queue_->mutex);
  queue_->stopped = true;
  const std::deque dropped = std::exchange(queue_->tasks, {});
  queue_->idle.wait(lock, [&] { return queue_->running == 0; });
  lock.unlock();
}

}  // namespace throng
