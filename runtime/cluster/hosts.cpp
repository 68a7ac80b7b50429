#include "runtime/cluster/hosts.h"

#include <netdb.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>

#include "runtime/io/file.h"

namespace dsxc::cluster {
namespace {

using Node = base::ConfigFile::Node;

// A fastname is often that of a second, faster interface. Only an address of its own can be bound.
bool is_this_host(const std::string& name) {
  std::array<char, HOST_NAME_MAX + 1> own{};
  gethostname(own.data(), own.size() - 1);
  if (strcasecmp(name.c_str(), own.data()) == 0) return true;
  const addrinfo wanted{.ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return false;
  bool is_own = false;
  for (const addrinfo* each = found; each && !is_own; each = each->ai_next) {
    const io::File probe(socket(each->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0), name);
    is_own = bind(probe.descriptor(), each->ai_addr, each->ai_addrlen) == 0;
  }
  freeaddrinfo(found);
  return is_own;
}

std::vector<std::string> usable_disks(const base::ConfigFile& config, const base::Environment& environment) {
  std::vector<std::string> disks;
  for (const Node& node : config.nodes) {
    for (const auto& [kind, name, pools] : node.resources) {
      if (kind != "disk" || std::ranges::count(pools, "") == 0) continue;
      const std::string folder = base::mapped_path(name, environment.path_maps());
      if (access((folder + "/.").c_str(), W_OK) == 0 && std::ranges::count(disks, folder) == 0)
        disks.push_back(folder);
    }
  }
  return disks;
}

}  // namespace

HostNames hosts_of(const base::ConfigFile& config) {
  HostNames names;
  for (const Node& node : config.nodes) {
    if (!node.host.empty() && std::ranges::count(names, node.host) == 0) names.push_back(node.host);
  }
  return names;
}

OwnHost find_own_host(base::Environment& environment, int rank_on_host) {
  if (!environment.config) return {};
  OwnHost own{hosts_of(*environment.config)};
  std::erase_if(own.names, std::not_fn(is_this_host));
  base::ConfigFile here = *environment.config;
  std::erase_if(here.nodes, [&](const Node& node) { return std::ranges::count(own.names, node.host) == 0; });
  if (!here.scratch_disks().empty()) environment.use_scratch_disks_of(here);
  if (const auto disks = usable_disks(here, environment); !disks.empty())
    own.disk = disks[rank_on_host % disks.size()];
  return own;
}

std::vector<int> place_partitions(const base::Environment& environment, bool follows_config,
                                  const std::vector<HostNames>& names_of_ranks) {
  const int ranks = static_cast<int>(names_of_ranks.size());
  std::vector<int> owners(environment.nodes);
  for (int partition = 0; partition < environment.nodes; ++partition) owners[partition] = partition % ranks;
  if (!follows_config || !environment.config) return owners;

  std::map<std::string, std::size_t> nodes_placed;  // on each host
  auto owner = owners.begin();
  for (const Node& node : environment.config->nodes) {
    if (!node.is_in("")) continue;
    std::vector<int> there;
    for (int rank = 0; rank < ranks; ++rank) {
      if (std::ranges::count(names_of_ranks[rank], node.host) > 0) there.push_back(rank);
    }
    const std::size_t earlier = nodes_placed[node.host]++;
    if (!there.empty()) {
      *owner = there[earlier % there.size()];
    } else if (earlier == 0 && !node.host.empty()) {
      environment.log.write(Level::notice, "no rank runs on " + quote_value(node.host) + ", which " +
                                               environment.config->path +
                                               " names, so its partitions go to other hosts");
    }
    ++owner;
  }
  return owners;
}

}  // namespace dsxc::cluster
