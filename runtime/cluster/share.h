#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "runtime/exchange/operators.h"
#include "runtime/launch/workshop.h"

namespace dsxc::cluster {

// What rank 0 decides for all.
struct Terms {
  std::vector<int> owners;             // the rank of each partition
  std::vector<bool> has_plain_target;  // for each operator, whether all ranks can write its file
  bool has_disks = false;              // some rank keeps parts of data sets
  std::map<std::string, std::string> macros;
};

// What a rank's operators have in common.
struct Share {
  exchange::Mail& mail;
  exchange::TurnSize turn_size;
  Terms terms;
  std::string disk;  // for parts of data sets, if this rank has one
  exec::Usage exchange_usage;
  std::atomic<bool> may_have_committed = false;

  // Rank 0's. A notice that several ranks have of one file shows once.
  std::mutex notice_mutex;
  std::set<std::string> notices;

  void write_notice(base::Log& log, const std::string& text) {
    const std::scoped_lock lock(notice_mutex);
    if (notices.insert(text).second) log.write(Level::notice, text);
  }

  // For an operator on any rank.
  std::function<void(const std::string&)> notifier(const exec::Wiring& wiring) {
    return [this, &log = wiring.environment.log,
            start = "stage " + wiring.stage + ": "](const std::string& text) {
      mail.is_leader() ? write_notice(log, start + text)
                       : mail.send(exchange::kLeader, exchange::kNotice, start + text);
    };
  }
};

}  // namespace dsxc::cluster
