#pragma once

#include <optional>
#include <string>
#include <thread>

#include "runtime/base/options.h"
#include "runtime/io/file.h"

// A launcher's exit status mixes its own troubles with the job's. So rank 0 tells the process that has
// started the launcher how far it got, in marked lines of its standard error.
namespace dsxc::cluster {

// These two do nothing unless there is such a process.
void send_receipt_of_commit(const base::JobOptions& options);
void send_receipt_of_end(const base::JobOptions& options, int status);

struct Receipts {
  bool has_committed = false;
  std::optional<int> status;
};

// Passes all other lines on to this process's standard error.
class ReceiptReader {
 public:
  ReceiptReader();

  // What the launcher is to write to.
  int descriptor() const { return far_end_->descriptor(); }
  // Once the launcher has ended.
  Receipts finish();

 private:
  void read_lines(const std::stop_token& stop);
  void take(std::string_view line);

  std::optional<io::File> near_end_;
  std::optional<io::File> far_end_;
  Receipts receipts_;
  std::jthread thread_;
};

}  // namespace dsxc::cluster
