#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "runtime/base/environment.h"

// What must be the same on every rank.
namespace dsxc::cluster {

std::string hash_of_own_executable();

// Hashes, so that no value goes over the network, by what a message calls the value.
using Fingerprints = std::map<std::string, std::uint64_t>;

Fingerprints take_fingerprints(const base::JobOptions& options, const base::Environment& environment);
std::optional<std::string> first_difference(const Fingerprints& one, const Fingerprints& other);

// Those that depend on the host or the moment. All ranks use rank 0's.
std::map<std::string, std::string> local_macros(const base::Environment& environment);

}  // namespace dsxc::cluster
