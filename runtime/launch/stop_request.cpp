#include "runtime/launch/stop_request.h"

#include <unistd.h>

#include <csignal>
#include <cstring>

namespace dsxc::launch {

StopRequests::StopRequests(std::function<void(const std::string&)> stop) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGRTMIN);  // ends the listener, or brings a request
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  listener_ = std::thread([this, signals, stop = std::move(stop)] {
    int number = 0;
    sigwait(&signals, &number);
    if (number == SIGRTMIN && !has_reason_) return;
    for (State seen = State::open; !state_.compare_exchange_strong(seen, State::stopping);
         seen = State::open) {
      if (seen == State::refused) return;
      state_.wait(State::held);
    }
    // Should the stop hang on a full pipe, a second signal kills.
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    stop(number == SIGRTMIN ? reason_ : std::string("stopped by SIG") + sigabbrev_np(number));
  });
}

StopRequests::~StopRequests() {
  refuse();
  pthread_kill(listener_.native_handle(), SIGRTMIN);
  listener_.join();
}

void StopRequests::leave_open(State next) {
  for (State seen = state_; seen == State::stopping || !state_.compare_exchange_strong(seen, next);) {
    if (seen == State::stopping) pause();
  }
  state_.notify_one();
}

void StopRequests::request(std::string reason) {
  reason_ = std::move(reason);
  has_reason_ = true;
  pthread_kill(listener_.native_handle(), SIGRTMIN);
}

void StopRequests::resume() {
  state_ = State::open;
  state_.notify_one();
}

}  // namespace dsxc::launch
