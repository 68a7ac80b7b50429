#include "runtime/cluster/receipts.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "runtime/base/errors.h"

namespace dsxc::cluster {
namespace {

// A log never has the control character. One more ends the line: the status, or this for the commit.
constexpr std::string_view kMark = "\036dsxc receipt ";
constexpr char kCommit = 'c';

void put(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void send(const base::JobOptions& options, char receipt) {
  if (options.cluster.is_launched) put(std::string(kMark) + receipt + '\n');
}

}  // namespace

void send_receipt_of_commit(const base::JobOptions& options) { send(options, kCommit); }

void send_receipt_of_end(const base::JobOptions& options, int status) {
  send(options, static_cast<char>('0' + status));
}

ReceiptReader::ReceiptReader() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_file_error("make", "a pipe");
  near_end_.emplace(ends[0], "a pipe");
  far_end_.emplace(ends[1], "a pipe");
  // The thread that waits for the launcher must get every signal.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::jthread([this](const std::stop_token& stop) { read_lines(stop); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// What the launcher has left behind may keep the pipe open.
void ReceiptReader::read_lines(const std::stop_token& stop) {
  constexpr int kMomentMilliseconds = 50;
  std::array<char, std::size_t{1} << 16> bytes;
  std::string line;
  for (pollfd end{near_end_->descriptor(), POLLIN};;) {
    const bool is_last_look = stop.stop_requested();
    if (poll(&end, 1, kMomentMilliseconds) <= 0) {
      if (is_last_look) break;
      continue;
    }
    const ssize_t count = read(end.fd, bytes.data(), bytes.size());
    if (count <= 0) break;
    for (const char byte : std::string_view(bytes.data(), count)) {
      line += byte;
      if (byte == '\n') take(std::exchange(line, ""));
    }
  }
  put(line);
}

void ReceiptReader::take(std::string_view line) {
  const std::size_t mark = line.find(kMark);
  put(line.substr(0, mark));
  if (mark == std::string_view::npos) return;
  const char receipt = line[mark + kMark.size()];
  if (receipt == kCommit) {
    receipts_.has_committed = true;
  } else {
    receipts_.status = receipt - '0';
  }
}

Receipts ReceiptReader::finish() {
  far_end_.reset();
  thread_.request_stop();
  thread_.join();
  return receipts_;
}

}  // namespace dsxc::cluster
