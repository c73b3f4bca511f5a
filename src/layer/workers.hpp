// Threads, and the jobs that they share with whoever cannot wait for them.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/failure.hpp"
#include "base/parallel.hpp"

namespace throng::layer {

class Workers {
 public:
  explicit Workers(uint32_t count) {
    if (count == 0) return;
    // Inside `parallel_for` a bake keeps to its worker's thread, so the cores that were left to the host stay its own.
    const auto run = [this, count] {
      parallel_for(std::max(count, 2U), [&](size_t worker) {
        if (worker < count) serve();
      });
    };
    static_cast<void>(guarded([&] { thread_ = std::thread(run); }));  // If it is refused, there are no workers.
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    if (any()) thread_.join();
  }

  [[nodiscard]] bool any() const { return thread_.joinable(); }

  /// With no workers it is dropped.
  void post(std::function<void()> task) {
    if (!any()) return;
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(task));
    changed_.notify_one();
  }

  /// Giving tens of megabytes back to the system takes milliseconds.
  void discard(std::shared_ptr<const void> garbage) {
    post([garbage = std::move(garbage)] {});
  }

 private:
  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
      if (closing_) return;
      const std::function<void()> task = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  bool closing_ = false;
  std::thread thread_;
};

/// Tells a job that nobody wants its result.
class Stop {
 public:
  void request() { requested_ = true; }
  [[nodiscard]] bool requested() const { return requested_; }
  void check() const {
    if (requested()) fail(ErrorCode::cancelled, "the work was abandoned");
  }

 private:
  std::atomic<bool> requested_ = false;
};

/// Runs once, on a worker or on the first thread that needs its result. Destroying it stops it, and does not wait.
template <typename T>
class Job {
 public:
  using Body = std::function<T(const Stop&)>;

  explicit Job(Body body) { shared_->body = std::move(body); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { stop(); }

  void post_to(Workers& workers) {
    workers.post([shared = shared_] { shared->run(); });
  }
  void stop() { shared_->stop.request(); }
  /// Does nothing if another thread has started it.
  void run_here() { shared_->run(); }

  [[nodiscard]] bool done() const { return shared_->done; }
  [[nodiscard]] bool succeeded() const { return done() && *shared_->result; }
  /// Blocks, and throws what the job threw.
  const T& get() {
    run_here();
    shared_->done.wait(false);
    return shared_->result->value();
  }

 private:
  struct Shared {
    void run() {
      if (started.exchange(true)) return;
      result = guarded([&] { return stop.check(), body(stop); });
      body = {};
      done = true;
      done.notify_all();
    }

    Body body;
    Stop stop;
    std::atomic<bool> started = false;
    std::atomic<bool> done = false;
    std::optional<Result<T>> result;
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace throng::layer
