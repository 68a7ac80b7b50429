#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/abi/plan.h"
#include "runtime/base/options.h"
#include "runtime/io/hidden_file.h"

namespace dsxc::io {

// The descriptor that a target such as /dev/stderr names. A file that it is open on must not be replaced.
std::optional<int> inherited_descriptor(std::string_view path);

// Where a target's symbolic links end. Empty for a pipe or a device, which takes its rows at once.
std::filesystem::path place_of(std::filesystem::path path);

// What a job replaces whole, by a rename. One that is destroyed before that leaves no trace.
class Target {
 public:
  Target(std::string given_path, WriteMode write_mode);
  Target(const Target&) = delete;
  virtual ~Target();

  // Does all that can fail, while no other job can commit this target. `earlier` is another stage's, which
  // appends to the same file.
  virtual void prepare(bool syncs, Target* earlier) = 0;
  virtual void commit() = 0;

  void expect_writable() const;

  const std::string path;
  const WriteMode mode;
  const std::filesystem::path place;
};

// Targets that commit together: none is replaced until all are ready.
class Targets {
 public:
  explicit Targets(base::Sync sync) : sync_(sync) {}

  // Any thread may call it.
  template <class Kind, class... Arguments>
  Kind& add(Arguments&&... arguments) {
    const std::scoped_lock guard(mutex_);
    return static_cast<Kind&>(
        *targets_.emplace_back(std::make_unique<Kind>(std::forward<Arguments>(arguments)...)));
  }

  // Whether a target there is to be forced to disk.
  bool syncs(const std::filesystem::path& place) const;

  // Waits for any other job that is committing one of them.
  void prepare();
  void commit();

 private:
  base::Sync sync_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<HiddenFile>> locks_;
  std::vector<std::unique_ptr<Target>> targets_;
  std::vector<std::filesystem::path> folders_to_sync_;
};

}  // namespace dsxc::io
