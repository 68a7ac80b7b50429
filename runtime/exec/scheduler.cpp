#include "runtime/exec/scheduler.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "runtime/base/errors.h"

namespace dsxc::exec {
namespace {

class Scheduler {
 public:
  Scheduler(const std::vector<std::unique_ptr<Operator>>& operators, Peers* peers) : peers_(peers) {
    for (const auto& op : operators) {
      active_.push_front({op.get(), op->needs_main_thread()});
      main_has_own_work_ |= op->needs_main_thread();
    }
  }

  void work(bool is_main) {
    std::unique_lock lock(mutex_);
    for (std::size_t idle_rounds = 0; !failure_ && !active_.empty();) {
      try {
        if (peers_) hear_peers(lock);
        if (run_one_task(lock, is_main) || retire_operators()) {
          idle_rounds = 0;
        } else {
          peers_ ? wait_for_peers(lock, is_main, idle_rounds++) : wait(lock, is_main);
        }
      } catch (...) {
        if (!lock.owns_lock()) lock.lock();
        if (!failure_) failure_ = std::current_exception();
      }
    }
    changed_.notify_all();
    changed_for_main_.notify_one();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Active {
    Operator* op;
    bool needs_main_thread;
    int running = 0;
  };

  // The furthest downstream goes first. That bounds the chunks in flight, and a worker mostly carries on
  // with the chunk that is in its cache.
  bool run_one_task(std::unique_lock<std::mutex>& lock, bool is_main) {
    for (Active& active : active_) {
      if (active.needs_main_thread && !is_main) continue;
      Task task = active.op->claim();
      for (Channel* input : active.op->wiring.inputs) {
        if (!task.finish) task = input->claim();
      }
      if (!task.finish) continue;
      if (task.run) {
        ++active.running;
        changed_.notify_one();
        changed_for_main_.notify_one();
        lock.unlock();
        run_for_stage(task, *active.op);
        lock.lock();
        --active.running;
      }
      if (!failure_) task.finish();
      return true;
    }
    return false;
  }

  static void run_for_stage(Task& task, const Operator& op) {
    const auto start = std::chrono::steady_clock::now();
    try {
      task.run();
      task.run = nullptr;  // frees its input outside the lock
    } catch (const JobError& error) {
      throw JobError("stage " + op.wiring.stage + ": " + error.what());
    }
    const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - start;
    op.wiring.storehouse.usage.busy_nanoseconds += spent.count();
    if (task.is_serial) op.wiring.storehouse.usage.serial_nanoseconds += spent.count();
  }

  bool retire_operators() {
    return 0 < active_.remove_if([](const Active& active) {
      if (active.running > 0 || !active.op->is_done()) return false;
      for (Channel* output : active.op->wiring.outputs) output->close();
      return true;
    });
  }

  // Where some tasks are the main thread's alone, no other thread can tell that the job has stalled.
  void wait(std::unique_lock<std::mutex>& lock, bool is_main) {
    if (main_has_own_work_ && !is_main) {
      changed_for_main_.notify_one();
      return changed_.wait(lock);
    }
    if (is_busy()) return (main_has_own_work_ ? changed_for_main_ : changed_).wait(lock);
    break_stall();
  }

  bool is_busy() const {
    return std::ranges::any_of(active_, [](const Active& active) { return active.running > 0; });
  }

  void hear_peers(std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    peers_->poll();
    lock.lock();
    peers_->deliver();
  }

  // No message wakes a thread. So the main one spins for a moment, and then all look less and less often.
  void wait_for_peers(std::unique_lock<std::mutex>& lock, bool is_main, std::size_t idle_rounds) {
    using namespace std::chrono_literals;
    constexpr std::size_t kSpins = 200;
    if (!is_main) {
      if (idle_rounds == 0) changed_for_main_.notify_one();
      changed_.wait_for(lock, 1ms);
      return;
    }
    if (!is_busy()) peers_->note_idle([this] { return widen_elastic_channels(); });
    if (idle_rounds >= kSpins) {
      changed_for_main_.wait_for(lock, idle_rounds < 2 * kSpins ? 50us : 1000us);
      return;
    }
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }

  bool widen_elastic_channels() {
    bool has_widened = false;
    for (const Active& active : active_) {
      for (Channel* output : active.op->wiring.outputs) {
        if (!output->is_elastic || output->has_room()) continue;
        output->widen();
        has_widened = true;
      }
    }
    return has_widened;
  }

  // When nothing runs and nothing can, operators wait for each other in a circle: a fork has a branch that
  // is full because its consumer wants the other first. Only a full channel on that circle grows.
  void break_stall() {
    std::map<const Channel*, const Operator*> producers;
    std::map<const Channel*, const Operator*> consumers;
    for (const Active& active : active_) {
      for (const Channel* output : active.op->wiring.outputs) producers[output] = active.op;
      for (const Channel* input : active.op->wiring.inputs) consumers[input] = active.op;
    }
    std::set<const Operator*> seen;
    const Operator* op = active_.front().op;
    for (std::size_t steps = 0; steps <= 2 * active_.size(); ++steps) {
      const std::vector<Channel*>& outputs = op->wiring.outputs;
      const auto full = std::ranges::find_if_not(outputs, &Channel::has_room);
      const bool is_on_circle = !seen.insert(op).second;
      if (is_on_circle && full != outputs.end() && outputs.size() > 1) return (*full)->widen();
      op = full != outputs.end() ? consumers.at(*full)
                                 : producers.at(op->wiring.inputs.at(op->awaited_input()));
    }
    throw std::logic_error("the scheduler has stalled");
  }

  Peers* peers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable changed_for_main_;
  bool main_has_own_work_ = false;
  std::list<Active> active_;  // consumers first
  std::exception_ptr failure_;
};

}  // namespace

void run_operators(const std::vector<std::unique_ptr<Operator>>& operators, int threads, Peers* peers) {
  Scheduler scheduler(operators, peers);
  {
    std::vector<std::jthread> workers;
    try {
      for (int i = 1; i < threads; ++i) workers.emplace_back([&] { scheduler.work(false); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result
    }
    scheduler.work(true);
  }
  scheduler.rethrow_failure();
}

}  // namespace dsxc::exec
