#include "runtime/io/data_set.h"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <sstream>

#include "runtime/base/errors.h"
#include "runtime/io/stored_page.h"
#include "runtime/io/targets.h"

namespace dsxc::io {
namespace {

constexpr std::string_view kMagic = "DSXC-DS\n";
constexpr std::string_view kLookupMagic = "DSXC-LS\n";
constexpr std::string_view kPartSuffix = ".dsxc-part";
constexpr std::uint64_t kVersion = 2;
constexpr std::uint64_t kVersionWithParts = 3;
constexpr std::uint64_t kIsReference = std::uint64_t{1} << 63;
constexpr std::array<std::string_view, 12> kStorageNames = {"i8",  "i16", "i32", "i64", "i128", "u8",
                                                            "u16", "u32", "u64", "f32", "f64",  "bytes"};

std::string_view bytes_of(const std::uint64_t& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

std::string list_columns(const StreamSpec& stream) {
  std::ostringstream lines;
  for (const ColumnSpec& column : stream.columns) {
    lines << column.name << '\t' << kStorageNames[static_cast<std::size_t>(column.storage)] << '\t'
          << column.is_nullable << '\t' << column.type << '\n';
  }
  return lines.str();
}

std::string head_of_block(std::string_view bytes, std::uint64_t flags = 0) {
  return std::string(bytes_of(bytes.size() | flags))
      .append(bytes_of(XXH3_64bits(bytes.data(), bytes.size())));
}

}  // namespace

std::string part_suffix_of(const std::string& path) {
  const std::string place = place_of(path);
  return fmt::format(".{:08x}{}", XXH3_64bits(place.data(), place.size()) >> 32, kPartSuffix);
}

std::string make_block(std::string_view bytes) { return head_of_block(bytes).append(bytes); }

std::string make_reference(const DataSetBlock& page) {
  std::string bytes;
  for (const std::uint64_t number : {page.offset, page.size, page.checksum, page.rank})
    bytes += bytes_of(number);
  bytes += page.part;
  return head_of_block(bytes, kIsReference) + bytes;
}

std::string head_at(std::string_view block, std::uint64_t blocks_before) {
  constexpr std::size_t kHalf = kBlockHeadBytes / 2;
  return std::string(block.substr(0, kHalf)).append(bytes_of(number_in(block.substr(kHalf)) + blocks_before));
}

DataSetStart start_data_set(const DataSetHead& head, bool has_parts) {
  DataSetStart start{std::string(head.lookup_keys ? kLookupMagic : kMagic), 0};
  start.bytes += bytes_of(has_parts ? kVersionWithParts : kVersion);
  const auto add = [&](std::string_view bytes) {
    start.bytes.append(head_at(head_of_block(bytes), start.blocks++)).append(bytes);
  };
  add(bytes_of(head.nodes));
  if (head.lookup_keys) add(*head.lookup_keys);
  add(list_columns(head.stream));
  return start;
}

DataSetWriter::DataSetWriter(File& file, const DataSetHead& head, bool has_parts) : file_(file) {
  const DataSetStart start = start_data_set(head, has_parts);
  file_.write(start.bytes);
  blocks_ = start.blocks;
}

void DataSetWriter::write_block(std::string_view bytes) {
  const std::string head = head_at(head_of_block(bytes), blocks_++);
  std::array parts = {std::string_view(head), bytes};
  file_.write(parts);
}

void DataSetWriter::write_reference(const DataSetBlock& page) {
  const std::string block = make_reference(page);
  file_.write(head_at(block, blocks_++) + block.substr(kBlockHeadBytes));
}

DataSetReader::DataSetReader(File file) : file_(std::move(file)), size_(file_.size()) {
  const std::string start = file_.is_regular() ? file_.read_at(0, kMagic.size() + sizeof kVersion) : "";
  if (!start.starts_with(kMagic) && !start.starts_with(kLookupMagic)) refuse_other_file();
  offset_ = start.size();
  if (offset_ < kMagic.size() + sizeof kVersion) fail_as_damaged("it is cut short");
  const std::uint64_t version = number_in(start.substr(kMagic.size()));
  has_parts_ = version == kVersionWithParts;
  if (has_parts_) folder_ = place_of(path()).parent_path();
  if (version != kVersion && !has_parts_) {
    throw JobError(path() + " has data set format " + std::to_string(version) +
                   (version > kVersion ? ", which only a newer dsxc reads"
                                       : ", which no release wrote; write it again"));
  }
  head_.nodes = number_in(read_whole_block());
  if (start.starts_with(kLookupMagic)) head_.lookup_keys = read_whole_block();
  read_columns();
}

// IBM's descriptors name the engine, or the company that first made it (unconfirmed).
void DataSetReader::refuse_other_file() const {
  const std::string start = file_.is_regular() ? file_.read_at(0, 4096) : "";
  const bool is_ibm =
      start.contains("Torrent") || start.contains("Orchestrate") || start.contains("ORCHESTRATE");
  throw JobError(
      path() +
      (is_ibm ? " was written by DataStage, whose format is private. To carry it over,"
              : " is not a dsxc data set or lookup file set. If DataStage wrote it,") +
      " have a DataStage job copy it to a Sequential File, and a compiled job copy that to a Data Set");
}

std::string DataSetReader::read_whole_block() {
  const std::optional<Block> block = next_block();
  if (!block) fail_as_damaged("it is cut short");
  return {read(*block).get(), block->size};
}

void DataSetReader::read_columns() {
  std::istringstream lines(read_whole_block());
  for (std::string name; std::getline(lines >> std::ws, name, '\t');) {
    ColumnSpec& column = head_.stream.columns.emplace_back(name);
    std::string storage;
    std::getline(lines >> storage >> column.is_nullable >> std::ws, column.type);
    const auto* known = std::ranges::find(kStorageNames, storage);
    if (!lines || known == kStorageNames.end()) fail_as_damaged("its list of columns is unreadable");
    column.storage = static_cast<Storage>(known - kStorageNames.begin());
  }
  const std::optional<std::size_t> partition = head_.stream.find(kPartitionColumn);
  if (!partition || head_.stream.columns[*partition].storage != Storage::i32)
    fail_as_damaged("it has no partition numbers");
}

std::optional<DataSetReader::Block> DataSetReader::next_block() {
  const std::string bytes = file_.read_at(offset_, kBlockHeadBytes);
  const bool is_reference = has_parts_ && (number_in(bytes) & kIsReference) != 0;
  const std::uint64_t size = number_in(bytes) - (is_reference ? kIsReference : 0);
  if (bytes.size() < kBlockHeadBytes || size > size_ - offset_ - kBlockHeadBytes)
    fail_as_damaged("it is cut short");
  Block block{size, number_in(bytes.substr(kBlockHeadBytes / 2)) - blocks_++, offset_ + kBlockHeadBytes};
  offset_ = block.offset + block.size;
  if (is_reference) return page_in_part(block);
  if (block.size > 0) return block;
  read(block);
  if (offset_ < size_) fail_as_damaged("it goes on after its end");
  return std::nullopt;
}

DataSetReader::Block DataSetReader::page_in_part(const Block& reference) const {
  constexpr std::size_t kNumbers = 4 * sizeof(std::uint64_t);
  const Buffer buffer = read(reference);
  const std::string_view bytes(buffer.get(), reference.size);
  if (bytes.size() <= kNumbers || !bytes.substr(kNumbers).ends_with(kPartSuffix) ||
      bytes.substr(kNumbers).contains('\0'))
    fail_as_damaged("it names a file that is no part");
  const auto number = [&](std::size_t index) {
    return number_in(bytes.substr(index * sizeof(std::uint64_t)));
  };
  return {number(1), number(2), number(0), number(3), folder_ / bytes.substr(kNumbers)};
}

const File& DataSetReader::file_of(const Block& block) const {
  if (block.part.empty()) return file_;
  const std::scoped_lock lock(mutex_);
  if (const auto known = open_parts_.find(block.part); known != open_parts_.end()) return known->second;
  try {
    return open_parts_.emplace(block.part, File::open_to_read(block.part)).first->second;
  } catch (const JobError& error) {
    throw JobError("the data set " + path() + " has a part on the disk of rank " +
                   std::to_string(block.rank) + " of the job that wrote it: " + error.what());
  }
}

Buffer DataSetReader::read(const Block& block) const {
  const File& file = file_of(block);
  const std::string name = block.part.empty() ? "" : " in its part " + block.part;
  if (!block.part.empty() && block.size > file.size()) fail_as_damaged("it is cut short" + name);
  Buffer bytes = allocate_buffer(block.size);
  if (file.read_at(block.offset, bytes.get(), block.size) < block.size)
    fail_as_damaged("it is cut short" + name);
  if (XXH3_64bits(bytes.get(), block.size) != block.checksum) fail_as_damaged("a checksum is wrong" + name);
  return bytes;
}

std::shared_ptr<exec::Batch> DataSetReader::read_page(const Block& block,
                                                      const std::vector<bool>& is_wanted) const {
  auto batch = decode_page(read(block), block.size, head_.stream, is_wanted);
  if (!batch) fail_as_damaged("a page does not fit its columns");
  return batch;
}

void DataSetReader::copy_to(DataSetWriter& writer) {
  while (const std::optional<Block> block = next_block())
    writer.write_block({read(*block).get(), block->size});
}

void DataSetReader::fail_as_damaged(const std::string& how) const {
  throw JobError("the data set " + path() + " is damaged: " + how);
}

void join_data_sets(File old, File added, File& joined) {
  DataSetReader first(std::move(old));
  DataSetReader second(std::move(added));
  DataSetHead head = first.head();
  if (head.lookup_keys || list_columns(head.stream) != list_columns(second.head().stream))
    throw JobError("the data set " + first.path() + " was changed while the job ran");
  // Old and new rows of one key meet only on node counts that divide both.
  const std::optional<DataSetReader::Block> first_added = second.next_block();
  if (first_added) head.nodes = std::gcd(head.nodes, second.head().nodes);
  DataSetWriter writer(joined, head, first.has_parts() || second.has_parts());
  const auto copy = [&](DataSetReader& reader, std::optional<DataSetBlock> block) {
    for (; block; block = reader.next_block()) {
      block->part.empty() ? writer.write_block({reader.read(*block).get(), block->size})
                          : writer.write_reference(*block);
    }
  };
  copy(first, first.next_block());
  copy(second, first_added);
  writer.finish();
}

DataSetParts::DataSetParts(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  if (std::filesystem::hard_link_count(path, error) == 1) own_suffix_ = part_suffix_of(path);
  try {
    DataSetReader reader(File::open_to_read(path));
    while (const auto block = reader.has_parts() ? reader.next_block() : std::nullopt) {
      if (!block->part.empty()) paths_.insert(block->part);
    }
  } catch (const JobError&) {  // NOLINT(bugprone-empty-catch): what is no data set, or damaged, can be
                               // replaced too
  }
}

void DataSetParts::remove() const {
  for (const std::string& path : paths_) {
    if (own_suffix_ && path.ends_with(*own_suffix_)) unlink(path.c_str());
  }
}

}  // namespace dsxc::io
