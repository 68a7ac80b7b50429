#include "runtime/launch/process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "runtime/base/errors.h"
#include "runtime/io/hidden_file.h"

namespace dsxc::launch {
namespace {

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGABRT};

void end_by_signal(int number) {
  io::HiddenFile::discard_all();
  raise(number);
}

}  // namespace

void prepare_process() {
  struct sigaction ending{};
  ending.sa_handler = end_by_signal;
  ending.sa_flags = SA_RESETHAND;
  for (const int number : kEndingSignals) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
      sigaction(number, &ending, nullptr);
  }
  signal(SIGXFSZ, SIG_IGN);  // the write then fails, with a message
  allow_more_files();
}

// Each target has a hidden file and a lock open, and a stage may have a thousand.
void allow_more_files() {
  constexpr rlim_t kOpenFiles = 8192;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::clamp(kOpenFiles, files.rlim_cur, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
}

int status_of(base::Log& log, const std::function<void()>& step) {
  try {
    step();
    return 0;
  } catch (const UsageError& error) {
    log.write(Level::fatal, error.what());
    return kExitUsage;
  } catch (const std::bad_alloc&) {
    log.write(Level::fatal, "out of memory");
  } catch (const std::exception& error) {
    log.write(Level::fatal, error.what());
  }
  return kExitFailed;
}

int run_and_wait(const std::vector<std::string>& words, int input, int errors) {
  std::vector<const char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) sigaddset(&awaited, number);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const pid_t child = fork();
  if (child < 0) throw_file_error("start", words.front());
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    dup2(input, STDIN_FILENO);
    dup2(errors, STDERR_FILENO);
    execvp(arguments.front(), const_cast<char* const*>(arguments.data()));
    std::perror(("dsxc: error: cannot start " + words.front()).c_str());
    _exit(kExitFailed);
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (const int number = sigwaitinfo(&awaited, nullptr); number > 0 && number != SIGCHLD)
      kill(child, number);
  }
  return status;
}

SignalsHeld::SignalsHeld() {
  sigset_t held;
  sigemptyset(&held);
  for (const int number : kEndingSignals) sigaddset(&held, number);
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

SignalsHeld::~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace dsxc::launch
