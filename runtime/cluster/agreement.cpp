#include "runtime/cluster/agreement.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "runtime/abi/packing.h"
#include "runtime/io/file.h"

namespace dsxc::cluster {

std::string hash_of_own_executable() {
  io::File file = io::File::open_to_read("/proc/self/exe");
  std::vector<char> bytes(std::size_t{1} << 16);
  std::uint64_t hash = 0;
  while (const std::size_t size = file.read(bytes.data(), bytes.size()))
    hash = XXH3_64bits_withSeed(bytes.data(), size, hash);
  return std::to_string(hash);
}

std::map<std::string, std::string> local_macros(const base::Environment& environment) {
  std::map<std::string, std::string> macros;
  for (const char* name : {"DSJobStartDate", "DSJobStartTime", "DSJobStartTimestamp", "DSHostName"})
    macros[name] = environment.parameters.value(name);
  return macros;
}

Fingerprints take_fingerprints(const base::JobOptions& options, const base::Environment& environment) {
  Fingerprints prints;
  const auto add = [&](const std::string& name, const auto& value) {
    const std::string bytes = packing::pack(value);
    prints[name] = XXH3_64bits(bytes.data(), bytes.size());
  };
  const auto macros = local_macros(environment);
  for (const auto& [name, value] : environment.parameters.all()) {
    if (!macros.contains(name) && !name.starts_with("@@")) add("the parameter " + name, value);
  }
  add("the number of nodes", std::pair(environment.default_nodes, environment.pool_sizes));
  add("an APT_ variable", environment.settings);
  add("--file", options.files);
  add("--map-path", options.path_maps);
  add("--strict", options.is_strict);
  add("--turn-size", options.cluster.turn_bytes);
  add("--rank-timeout", options.cluster.timeout_seconds);
  return prints;
}

std::optional<std::string> first_difference(const Fingerprints& one, const Fingerprints& other) {
  const auto [first, second] = std::ranges::mismatch(one, other);
  if (first == one.end()) return second == other.end() ? std::nullopt : std::optional(second->first);
  return second == other.end() ? first->first : std::min(first->first, second->first);
}

}  // namespace dsxc::cluster
