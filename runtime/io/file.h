#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace dsxc::io {

// The path that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

// An open file. Every failure is a JobError that names it.
class File {
 public:
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  File(File&& other) noexcept;
  ~File();

  static File open_to_read(const std::string& path);

  // Gives less than `size` only at the end of the file.
  std::size_t read(char* out, std::size_t size);
  // The same from any thread, in a regular file. It leaves the position alone.
  std::size_t read_at(std::uint64_t offset, char* out, std::size_t size) const;
  std::string read_at(std::uint64_t offset, std::size_t size) const;
  void write(std::string_view bytes) { write(std::span(&bytes, 1)); }
  // Empties the parts, of which there may be 1,024.
  void write(std::span<std::string_view> parts);
  // Adds the rest of another regular file.
  void copy_from(File& other);
  bool is_regular() const;
  std::uint64_t size() const;
  // Its size and the time of its last change, by which two hosts can tell that they have the same file.
  std::string version() const;
  // Waits until the disk has it.
  void sync();
  // Reports what a destructor could not: some file systems only now say that the disk is full.
  void close();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

 private:
  int descriptor_;
  std::string path_;
};

}  // namespace dsxc::io
