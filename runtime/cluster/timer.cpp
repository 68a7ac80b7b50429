#include "runtime/cluster/timer.h"

#include <condition_variable>
#include <mutex>

#include "runtime/launch/process.h"

namespace dsxc::cluster {

Timer::Timer(std::chrono::milliseconds period, std::function<void()> tick) {
  const launch::SignalsHeld inherited_by_the_thread;
  thread_ = std::jthread([period, tick = std::move(tick)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) tick();
  });
}

}  // namespace dsxc::cluster
