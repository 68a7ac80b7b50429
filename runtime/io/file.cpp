#include "runtime/io/file.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/base/errors.h"

namespace dsxc::io {
namespace {

// `read_from` is given how much has been read.
template <class Read>
std::size_t read_fully(std::size_t size, const std::string& path, Read read_from) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count = read_from(done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_file_error("read", path);
    if (count > 0) done += count;
  }
  return done;
}

}  // namespace

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open_to_read(const std::string& path) {
  const int descriptor =
      path == kStandardStream ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_file_error("read", path);
  return {descriptor, path};
}

std::size_t File::read(char* out, std::size_t size) {
  return read_fully(size, path_,
                    [&](std::size_t done) { return ::read(descriptor_, out + done, size - done); });
}

std::size_t File::read_at(std::uint64_t offset, char* out, std::size_t size) const {
  return read_fully(size, path_, [&](std::size_t done) {
    return pread(descriptor_, out + done, size - done, static_cast<off_t>(offset + done));
  });
}

std::string File::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(read_at(offset, bytes.data(), size));
  return bytes;
}

void File::write(std::span<std::string_view> parts) {
  for (;;) {
    std::vector<iovec> left;
    for (const std::string_view part : parts) {
      if (!part.empty()) left.push_back({const_cast<char*>(std::to_address(part.begin())), part.size()});
    }
    if (left.empty()) return;
    const ssize_t count = writev(descriptor_, left.data(), static_cast<int>(left.size()));
    if (count < 0 && errno != EINTR) throw_file_error("write", path_);
    std::size_t written = std::max<ssize_t>(count, 0);
    for (std::string_view& part : parts) {
      const std::size_t own = std::min(written, part.size());
      part.remove_prefix(own);
      written -= own;
    }
  }
}

void File::copy_from(File& other) {
  while (const ssize_t count = sendfile(descriptor_, other.descriptor_, nullptr, std::size_t{1} << 30)) {
    if (count < 0 && errno != EINTR) throw_file_error("write", path_);
  }
}

bool File::is_regular() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

std::uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_file_error("read", path_);
  return status.st_size;
}

std::string File::version() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_file_error("read", path_);
  return std::to_string(status.st_size) + ' ' + std::to_string(status.st_mtim.tv_sec) + '.' +
         std::to_string(status.st_mtim.tv_nsec);
}

void File::sync() {
  // EINVAL is from a file system that has nothing to do.
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw_file_error("sync", path_);
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_file_error("write", path_);
}

}  // namespace dsxc::io
