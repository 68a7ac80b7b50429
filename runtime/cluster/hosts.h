#pragma once

#include <string>
#include <vector>

#include "runtime/base/environment.h"

// What the `fastname` entries of APT_CONFIG_FILE mean for the ranks.
namespace dsxc::cluster {

using HostNames = std::vector<std::string>;

// In the file's order, without repeats.
HostNames hosts_of(const base::ConfigFile& config);

struct OwnHost {
  HostNames names;   // those of the file that are this host's, or one of its addresses
  std::string disk;  // one of their nodes' disks, if any is there
};

// Makes the scratch disks those of this host's nodes too, if it has any.
OwnHost find_own_host(base::Environment& environment, int rank_on_host);

// The rank of each partition, given each rank's names. The ranks of a host take its nodes in turn.
std::vector<int> place_partitions(const base::Environment& environment, bool follows_config,
                                  const std::vector<HostNames>& names_of_ranks);

}  // namespace dsxc::cluster
