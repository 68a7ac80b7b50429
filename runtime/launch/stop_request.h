#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace dsxc::launch {

// Answers SIGTERM, SIGINT and SIGHUP on a thread of its own, so a job stops at once even while it waits on a
// pipe. It must be made before any other thread, and leaves those signals blocked.
class StopRequests {
 public:
  // `stop` gets the reason, and must end the process.
  explicit StopRequests(std::function<void(const std::string&)> stop);
  StopRequests(const StopRequests&) = delete;
  ~StopRequests();

  // From now on the job runs to its end. If a stop has already begun, this never returns.
  void refuse() { leave_open(State::refused); }
  // The same, but a request waits, and is answered if `resume` comes first.
  void hold() { leave_open(State::held); }
  void resume();
  // Has the effect of a signal. Any thread may call it, once.
  void request(std::string reason);

 private:
  enum class State { open, held, refused, stopping };

  void leave_open(State next);

  std::atomic<State> state_ = State::open;
  std::string reason_;
  std::atomic<bool> has_reason_ = false;
  std::thread listener_;
};

}  // namespace dsxc::launch
