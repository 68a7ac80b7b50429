#include "runtime/io/targets.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "runtime/base/errors.h"

namespace dsxc::io {
namespace {

namespace fs = std::filesystem;

// Those of the whole process, with whether each is appended to.
std::multimap<fs::path, bool> places_in_use;

bool exists(const Target& target) { return access(target.place.c_str(), F_OK) == 0; }

}  // namespace

fs::path place_of(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (inherited_descriptor(path.native()) || (fs::exists(status) && !fs::is_regular_file(status))) return {};
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical;
}

std::optional<int> inherited_descriptor(std::string_view path) {
  if (path == kStandardStream || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (!path.starts_with("/dev/fd/") && !path.starts_with("/proc/self/fd/")) return std::nullopt;
  int number = -1;
  std::from_chars(path.begin() + path.rfind('/') + 1, path.end(), number);
  return number;
}

Target::Target(std::string given_path, WriteMode write_mode)
    : path(std::move(given_path)), mode(write_mode), place(place_of(path)) {
  if (place.empty()) return;
  expect_writable();
  const auto other = places_in_use.find(place);
  if (other != places_in_use.end() && !(other->second && mode == WriteMode::append))
    throw JobError("another stage writes " + path + " too, so the rows of one would be lost");
  places_in_use.emplace(place, mode == WriteMode::append);
}

Target::~Target() {
  if (!place.empty()) places_in_use.erase(places_in_use.find(place));
}

void Target::expect_writable() const {
  if (!exists(*this)) return;
  if (mode == WriteMode::create) throw JobError(path + " exists, and the stage may only create it");
  if (access(place.c_str(), W_OK) != 0) throw_file_error("write", path);
}

bool Targets::syncs(const fs::path& place) const {
  return sync_ == base::Sync::always || (sync_ == base::Sync::replacing && access(place.c_str(), F_OK) == 0);
}

// All jobs take the locks in one order, so none waits for another that waits for it.
void Targets::prepare() {
  std::multimap<fs::path, Target*> in_order;
  for (const auto& target : targets_) in_order.emplace(target->place, target.get());
  Target* previous = nullptr;
  for (const auto& [place, target] : in_order) {
    if (place.empty()) {
      target->prepare(false, nullptr);
      continue;
    }
    Target* earlier = previous && previous->place == place ? previous : nullptr;
    if (!earlier) locks_.push_back(HiddenFile::lock_of(place, target->path));
    target->expect_writable();
    if (syncs(place) && std::ranges::count(folders_to_sync_, place.parent_path()) == 0)
      folders_to_sync_.push_back(place.parent_path());
    target->prepare(syncs(place), earlier);
    previous = target;
  }
}

void Targets::commit() {
  std::string written;
  try {
    for (const auto& target : targets_) {
      target->commit();
      if (!target->place.empty()) written += (written.empty() ? "; already written: " : ", ") + target->path;
    }
    locks_.clear();
    for (const fs::path& path : folders_to_sync_) {
      // A folder that may be written but not read cannot be synced.
      File folder(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
      if (folder.descriptor() >= 0) folder.sync();
    }
  } catch (const JobError& error) {
    throw JobError(error.what() + written);
  }
}

}  // namespace dsxc::io
