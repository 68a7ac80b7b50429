#pragma once

#include <atomic>
#include <map>
#include <optional>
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

// For the log, from an operator on any rank. The same one from several ranks shows once.
struct Notice {
  std::string text;
  std::optional<Warning> warning;
};

// What a rank's operators have in common.
struct Share {
  exchange::Mail& mail;
  exchange::TurnSize turn_size;
  Terms terms;
  std::string disk;  // for parts of data sets, if this rank has one
  exec::Usage exchange_usage;
  std::atomic<bool> may_have_committed = false;

  void say(const Notice& notice) const { mail.send(exchange::kLeader, exchange::kNotice, notice); }
};

}  // namespace dsxc::cluster
