#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runtime/io/targets.h"

namespace dsxc::io {

// One file, whose rows go to a hidden file until it commits. To append is to replace it with a longer copy,
// since nothing else is whole at every moment.
class TargetFile final : public Target {
 public:
  // Writes what the target holds after an append. `old` is not empty.
  using Join = std::function<void(File old, File added, File& joined)>;
  static void concatenate(File old, File added, File& joined);
  // For a file that must start as the added one does: with a CSV header, or a byte order mark.
  static Join after_preamble(const std::string& preamble);
  static void copy_whole(File& old, File& joined);

  TargetFile(std::string given_path, WriteMode write_mode, Join join = concatenate);

  File& file() { return hidden_ ? hidden_->file() : *direct_; }
  const std::string& hidden_path() const { return hidden_->path(); }

  void prepare(bool syncs, Target* earlier) override;
  void commit() override;

 private:
  Join join_;
  std::unique_ptr<HiddenFile> hidden_;
  std::optional<File> direct_;
};

}  // namespace dsxc::io
