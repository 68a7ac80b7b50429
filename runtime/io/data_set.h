#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/abi/buffer.h"
#include "runtime/exec/batch.h"
#include "runtime/io/file.h"

// A data set is one file, little-endian: "DSXC-DS\n", the version as 64 bits, and then blocks. A block is its
// size and a checksum, 64 bits each, and its bytes. The checksum is their XXH3 plus the number of blocks
// before. The first block is the node count as 64 bits. The second lists the columns, one to a line, as
// "name<tab>storage<tab>nullable<tab>type". Each further one is a page (stored_page.h), and an empty one ends
// the file. Rows are in stream order, and their partition is one of the columns.
//
// In version 3, which a cluster writes, a page can be in a part: a file of bare pages on a rank's own disk.
// Its block then has the top bit of its size set, and holds the page's offset, size and XXH3 and the rank, 64
// bits each, and the part's path from the data set's folder.
//
// A lookup file set starts with "DSXC-LS\n" instead, and has one more block before the columns: its keys, in
// the order of their names and spelled as the IR's text has them, or "no key".
namespace dsxc::io {

struct DataSetHead {
  StreamSpec stream;  // the user's columns are called "@name"
  std::uint64_t nodes = 0;
  std::optional<std::string> lookup_keys;
};

struct DataSetBlock {
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;  // of its bytes alone
  std::uint64_t offset = 0;
  std::uint64_t rank = 0;
  std::string part;  // if its bytes are not in the data set's own file
};

inline constexpr std::size_t kBlockHeadBytes = 2 * sizeof(std::uint64_t);

// How the names of the parts end that are written for the data set at this path.
std::string part_suffix_of(const std::string& path);

// For writers that share a file. A block is made as if it were the first, and its head is put right later.
struct DataSetStart {
  std::string bytes;
  std::uint64_t blocks;
};
DataSetStart start_data_set(const DataSetHead& head, bool has_parts);
std::string make_block(std::string_view bytes);
std::string make_reference(const DataSetBlock& page);
std::string head_at(std::string_view block, std::uint64_t blocks_before);

class DataSetWriter {
 public:
  DataSetWriter(File& file, const DataSetHead& head, bool has_parts = false);

  void write_block(std::string_view bytes);
  void write_reference(const DataSetBlock& page);
  void finish() { write_block(""); }

 private:
  File& file_;
  std::uint64_t blocks_ = 0;
};

class DataSetReader {
 public:
  using Block = DataSetBlock;

  explicit DataSetReader(File file);

  const std::string& path() const { return file_.path(); }
  const DataSetHead& head() const { return head_; }
  bool has_parts() const { return has_parts_; }
  // Nothing at the end.
  std::optional<Block> next_block();
  // These two check the block, and may run on any thread.
  Buffer read(const Block& block) const;
  std::shared_ptr<exec::Batch> read_page(const Block& block, const std::vector<bool>& is_wanted) const;
  // Checks and copies the remaining pages.
  void copy_to(DataSetWriter& writer);

 private:
  [[noreturn]] void refuse_other_file() const;
  std::string read_whole_block();
  void read_columns();
  Block page_in_part(const Block& reference) const;
  const File& file_of(const Block& block) const;
  [[noreturn]] void fail_as_damaged(const std::string& how) const;

  File file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  std::uint64_t blocks_ = 0;
  DataSetHead head_;
  bool has_parts_ = false;
  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, File> open_parts_;
};

// The parts of whatever is at a path, to be removed once that is replaced.
class DataSetParts {
 public:
  DataSetParts() = default;
  explicit DataSetParts(const std::string& path);

  const std::set<std::string>& paths() const { return paths_; }
  // Those that this host can reach. A copy of a data set's file does not own the parts that it lists.
  void remove() const;

 private:
  std::set<std::string> paths_;
  std::optional<std::string> own_suffix_;
};

// Writes the rows of both, which must have the same columns.
void join_data_sets(File old, File added, File& joined);

}  // namespace dsxc::io
