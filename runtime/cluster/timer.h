#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace dsxc::cluster {

// While it lives, calls `tick` after each period, on a thread that takes no signal.
class Timer {
 public:
  Timer(std::chrono::milliseconds period, std::function<void()> tick);

 private:
  std::jthread thread_;
};

}  // namespace dsxc::cluster
