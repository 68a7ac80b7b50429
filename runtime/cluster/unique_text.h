#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace dsxc::cluster {

// One that no other run has.
inline std::string unique_text() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace dsxc::cluster
