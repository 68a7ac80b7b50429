#include "runtime/project/child_job.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

namespace dsxc::project {
namespace {

using Json = nlohmann::json;

constexpr auto kTimeToStop = std::chrono::seconds(10);
constexpr std::size_t kReadBytes = std::size_t{1} << 16;
constexpr std::size_t kLongestLine = std::size_t{1} << 24;
constexpr int kNotStarted = 127;

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const auto given = std::ssize(variables);
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const auto replaces = [&](const std::string& own) {
      return own.starts_with(text.substr(0, text.find('=') + 1));
    };
    // A job is no rank, even if srun has started its controller.
    if (!text.starts_with("DSXC_SECRET_") && !text.starts_with("PMI_") &&
        std::none_of(variables.begin(), variables.begin() + given, replaces))
      variables.emplace_back(text);
  }
  return variables;
}

// Between fork and exec, where only a signal handler's functions are safe.
[[noreturn]] void become(char* const* words, char* const* variables, pid_t parent, int messages, int lock,
                         bool logs_output) {
  setpgid(0, 0);
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGPIPE}) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(kNotStarted);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (logs_output) dup2(messages, STDOUT_FILENO);
  dup2(messages, STDERR_FILENO);
  if (lock >= 0) fcntl(lock, F_SETFD, 0);
  execve(words[0], words, variables);
  const char* reason = strerrordesc_np(errno);
  for (const char* piece : {"cannot start ", static_cast<const char*>(words[0]), ": ", reason, "\n"}) {
    if (write(STDERR_FILENO, piece, std::strlen(piece)) < 0) break;
  }
  _exit(kNotStarted);
}

Level level_named(const std::string& name) {
  return name == "error"     ? Level::fatal
         : name == "warning" ? Level::warning
         : name == "notice"  ? Level::notice
                             : Level::output;
}

}  // namespace

ChildJob::ChildJob(History& history, base::Log& log, RunRecord record, bool only_validates)
    : history_(history),
      log_(log),
      record_(std::move(record)),
      instance_(record_->instance()),
      only_validates_(only_validates) {}

// Only a controller that cannot go on gets here with a job still running.
ChildJob::~ChildJob() {
  if (process_ <= 0) return;
  messages_.reset();
  kill(-process_, SIGTERM);
  waitpid(process_, nullptr, 0);
}

void ChildJob::start(const Process& process, OnEnd on_end) {
  on_end_ = std::move(on_end);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_file_error("make", "a pipe");
  messages_.emplace(ends[0], "a pipe");
  const io::File far_end(ends[1], "a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  const std::vector<std::string> environment = environment_with(process.variables);
  const std::vector<char*> words = pointers_to(process.words);
  const std::vector<char*> variables = pointers_to(environment);
  const pid_t parent = getpid();
  signal(SIGCHLD, SIG_DFL);  // were it ignored, there would be no status to wait for
  // A stop must not reach the child while it still has our handlers.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  process_ = fork();
  if (process_ == 0) {
    become(words.data(), variables.data(), parent, ends[1],
           process.inherits_lock ? record_->lock().descriptor_for_job() : -1, process.logs_output);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (process_ < 0) throw_file_error("start", process.words.front());
  setpgid(process_, process_);
  history_.set_process(instance_, process_);
  if (history_.last_run(instance_).is_asked_to_stop) stop();
}

void ChildJob::stop() {
  if (!is_running() || kill_at_) return;
  kill(-process_, SIGTERM);
  kill_at_ = Clock::now() + kTimeToStop;
}

void ChildJob::serve() {
  if (!is_running()) return;
  if (kill_at_ && Clock::now() > *kill_at_) kill(-process_, SIGKILL);
  read_messages();
  siginfo_t end{};
  if (waitid(P_PID, process_, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
    throw_file_error("wait for", instance_.job);
  if (end.si_pid == 0) return;
  // A program that the job left in the background may keep the pipe open, and even full.
  for (int reads = 0; reads < 32 && read_messages();) ++reads;
  messages_.reset();
  if (!unfinished_line_.empty()) take_line(unfinished_line_);
  finish(end.si_code, end.si_status);
}

bool ChildJob::read_messages() {
  if (!messages_) return false;
  std::array<char, kReadBytes> bytes;
  const ssize_t count = read(messages_->descriptor(), bytes.data(), bytes.size());
  if (count == 0) messages_.reset();
  if (count <= 0) return false;
  history_.transaction([&] {
    for (const char byte : std::string_view(bytes.data(), count)) {
      if (byte != '\n') unfinished_line_ += byte;
      if (byte == '\n' || unfinished_line_.size() == kLongestLine)
        take_line(std::exchange(unfinished_line_, ""));
    }
  });
  return true;
}

// Our executables log JSON. Any other line is taken as it is.
void ChildJob::take_line(const std::string& line) {
  try {
    const Json entry = Json::parse(line);
    if (entry.contains("stats")) {
      const Json& stats = entry["stats"];
      has_warned_ = stats.at("status") == "warnings";
      end_.user_status = log_.without_secrets(stats.value("user_status", ""));
      for (const Json& link : stats.at("links"))
        end_.link_rows[link_key({link.at("name"), link.at("from")})] = link.at("rows");
    } else if (entry.contains("relayed")) {
      log_.relay(entry.at("job"), level_named(entry.at("level")), entry.value("message", ""),
                 entry.value("code", ""));
    } else {
      say(level_named(entry.at("level")), entry.at("message"), entry.value("code", ""));
    }
  } catch (const Json::exception&) {
    if (!only_validates_) say(Level::notice, line);
  }
}

void ChildJob::say(Level level, const std::string& text, std::string_view code) {
  has_explained_failure_ |= level == Level::fatal;
  has_warned_ |= level == Level::warning;
  record_->add(level, base::with_code(log_.without_secrets(text), code));
  log_.relay(instance_.text(), level, text, code);
}

void ChildJob::finish(int how, int number) {
  const bool has_exited = how == CLD_EXITED;
  const bool is_stopped = kill_at_ || history_.last_run(instance_).is_asked_to_stop;
  if (has_exited && number == 0) {
    end_.status = only_validates_ ? has_warned_ ? Status::valid_with_warnings : Status::valid
                  : has_warned_   ? Status::warnings
                                  : Status::ok;
  } else {
    end_.status = is_stopped ? Status::stopped : only_validates_ ? Status::invalid : Status::failed;
    if (!has_explained_failure_)
      say(Level::fatal,
          (has_exited ? "failed with status " : "was ended by signal ") + std::to_string(number));
  }
  // What a supplied script has started must not outlive a stop.
  if (is_stopped) kill(-process_, SIGKILL);
  ended_at_ = Clock::now();
  history_.transaction([&] {
    record_->finish(end_);
    if (on_end_) on_end_(end_);
  });
  record_.reset();
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

}  // namespace dsxc::project
