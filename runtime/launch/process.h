#pragma once

#include <unistd.h>

#include <csignal>
#include <functional>
#include <string>
#include <vector>

#include "runtime/base/log.h"

namespace dsxc::launch {

// Allows enough open files, and makes a signal that ends the job remove its unfinished files.
void prepare_process();
void allow_more_files();

// Logs what ends `step`, and gives the exit status.
int status_of(base::Log& log, const std::function<void()>& step);

// Runs a program, passes on a request to stop, and gives what `waitpid` says of its end. It gets the
// two descriptors as its standard input and error.
int run_and_wait(const std::vector<std::string>& words, int input = STDIN_FILENO, int errors = STDERR_FILENO);

// While it lives, those signals wait, so that one cannot fall between two targets' commits.
class SignalsHeld {
 public:
  SignalsHeld();
  SignalsHeld(const SignalsHeld&) = delete;
  ~SignalsHeld();

 private:
  sigset_t before_{};
};

}  // namespace dsxc::launch
