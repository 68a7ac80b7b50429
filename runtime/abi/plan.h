#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/abi/database.h"
#include "runtime/abi/value.h"

// The tables that tell the runtime how to wire a job's generated pipelines to its own operators.
// Operators find their columns by name, and compare rows by keys that generated code has encoded.
namespace dsxc {

enum class ParameterKind { string, secret, integer, number, path, list, date, time };

struct ParameterSpec {
  std::string name;
  ParameterKind kind = ParameterKind::string;
  std::optional<std::string> default_value;  // never a secret's
  std::vector<std::string> choices;
  bool is_fixed = false;  // the job was compiled for this value
  bool is_in_property = false;
  bool is_in_expression = false;
  std::string prompt;  // for --help; no part of the IR
};

inline constexpr std::string_view kNoValueFile = "(As pre-defined)";

struct ValueFileSpec {
  std::string set;
  std::string name;
  std::map<std::string, std::string> values;
};

// By the name of an environment variable or a project default.
using SettingValues = std::map<std::string, std::string>;

enum class Storage { i8, i16, i32, i64, i128, u8, u16, u32, u64, f32, f64, bytes };

std::size_t storage_size(Storage storage);

struct ColumnSpec {
  std::string name;
  Storage storage = Storage::bytes;
  bool is_nullable = false;
  std::string type;  // in osh syntax
};

// A stream carries batches with these columns, or blocks of a file's text.
struct StreamSpec {
  bool is_text = false;
  std::vector<ColumnSpec> columns;

  std::optional<std::size_t> find(std::string_view name) const;
  std::size_t index_of(std::string_view name) const { return find(name).value(); }
};

// A row's logical partition is one more column, so partitioning moves no data.
inline constexpr std::string_view kPartitionColumn = "@@partition";

// So many bytes, and then a length of `prefix` bytes and what it counts.
struct CountedPart {
  std::size_t fixed = 0;
  std::size_t prefix = 0;
  bool is_big_endian = false;
  std::optional<std::size_t> null_length;  // this length counts nothing
};

// How a file is divided into records.
struct Framing {
  enum Kind {
    terminated,
    csv,        // the same, but quotes protect a terminator
    fixed,      // `size` bytes, and then the terminator if there is one
    prefixed,   // each after its length, which takes `size` bytes
    described,  // each after a mainframe's record descriptor word
    blocked,    // the same in blocks of at most `size` bytes, each after a block descriptor word
    spanned,    // in such blocks too, but each in as many segments as it needs
    implicit,   // as long as its fields are
  };

  std::string terminator = "\n";
  bool accepts_bare_lf = false;  // a Windows engine's default: CRLF is written, and LF is read too
  Kind kind = terminated;
  std::size_t size = 0;
  bool is_big_endian = false;
  char fill = '\0';                // between positioned fields, and up to a fixed size
  std::vector<CountedPart> parts;  // the plan's, of an implicit record

  bool has_lines() const { return kind <= csv; }
  bool has_blocks() const { return kind == blocked || kind == spanned; }
};
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 26;
inline constexpr std::size_t kDescriptorBytes = 4;
inline constexpr std::size_t kMaxBlockBytes = 32'760;
inline constexpr std::size_t kMaxTargetFiles = 1024;

// A pipeline has a spanned record in one piece, after its length.
inline Framing in_pipelines(const Framing& framing) {
  if (framing.kind != Framing::spanned) return framing;
  return {.terminator = "", .kind = Framing::prefixed, .size = sizeof(std::uint32_t), .fill = framing.fill};
}

// A file in UTF-16 is converted whole. A marked one is written little-endian, after a byte order mark.
enum class Utf16 { none, marked, little_endian, big_endian };

enum class WriteMode { overwrite, append, create };
enum class JoinKind { inner, left, right, full };
// `css` is the sum of squared distances from the mean. With weights, its argument is a key of two dfloats.
enum class Reduction { count_rows, count, sum, min, max, collect, css, weighted_css };

// One constraint on a stage's nodes. Its names may hold #Parameter# references.
struct NodeRule {
  enum Kind { node_pool, resource_pool, node_map };

  Kind kind = node_pool;
  std::vector<std::string> names;  // pools that a node must all be in; a kind of resource and its pool; nodes

  bool operator==(const NodeRule&) const = default;
};

// The nodes that meet all the rules, or with none the default pool. Its stages have a partition for each.
struct PoolSpec {
  std::string stage;  // the first that runs there
  std::vector<NodeRule> rules;
  std::size_t fixed_size = 0;
};

// Pools count from 1, and 0 stands for the largest. Generated code reads their sizes as it does parameters.
inline std::string pool_size_name(std::size_t pool) { return "@@nodes" + std::to_string(pool); }

// Where a partition's state has a stage's StageState pointer, and the row that SaveInputRecord() saves.
struct StageStateSpec {
  std::string stage;
  std::size_t offset = 0;
  std::size_t row_offset = 0;
  std::size_t row_size = 0;
  std::vector<std::size_t> row_strings;  // within the row
};

struct PipelineSpec {
  std::size_t function = 0;
  Framing framing;
  // A pipeline with state takes its chunks in order. Each partition has `state_size` bytes.
  std::size_t state_size = 0;
  std::vector<std::size_t> state_strings;  // offsets of the Str values there
  std::vector<StageStateSpec> stage_states;
  bool loops = false;
  bool has_triggers = false;
  bool needs_main_thread = false;  // it calls a routine that is not known to be thread safe
  bool is_by_partition = false;    // partitions can run apart, for it notes the origin of each output row
};

struct ReadTextSpec {
  std::vector<std::string> paths;
  bool paths_are_patterns = false;
  bool skips_missing_files = false;
  Framing framing;
  bool skips_header = false;
  bool is_one_stream = false;  // the files share one header and one limit
  std::string header_delimiter;
  bool has_final_delimiter = false;
  std::vector<std::string> field_names;
  std::vector<std::string> commands;  // their output is read in place of files; an input feeds the only one
  std::string filter;                 // a command that each file passes through
  std::string first_records;          // the most to read of each file, if there is a limit
  bool numbers_records = false;
  bool is_file_set = false;
  bool is_binary = false;  // its first bytes can be anything
  bool expects_mark = false;
  Utf16 utf16 = Utf16::none;
  bool is_spanned = false;  // `framing` is then that of the joined records
};

struct WriteTextSpec {
  std::string path;
  WriteMode mode = WriteMode::overwrite;
  std::string header;
  std::string command;  // it gets the text, and its output goes to the file
  bool has_file = true;
  std::size_t file_number = 0;  // among those of the stage
  std::size_t file_count = 1;
  Framing framing;
  Utf16 utf16 = Utf16::none;
};

// Its input has each record, framed, as the column `text`.
struct WriteFileSetSpec {
  std::string path;
  WriteMode mode = WriteMode::overwrite;
  std::string text;
  std::size_t pool = 0;
};

// The same, for files whose names start with `path`.
struct WriteFileSeriesSpec {
  std::string path;
  WriteMode mode = WriteMode::overwrite;
  std::string text;
  std::string header;
  bool is_csv = false;
  std::string key;                  // a column whose change starts a file, if any
  std::vector<std::string> labels;  // columns of text that go into a file's name
  bool names_all_keys = false;
  bool names_partition = true;
  std::string most_megabytes;
  std::size_t pool = 0;
};

struct ReadDataSetSpec {
  std::string path;
  std::vector<ColumnSpec> columns;      // all that the design names; the stream has them as "@name"
  bool is_read_as_partitioned = false;  // the next stage takes the partitions as they are
  bool must_match_exactly = false;
  std::optional<std::string> lookup_keys;  // those that a lookup file set must have
  std::size_t propagated = 0;  // how many of the last columns were compiled for as they were stored
  std::size_t pool = 0;
};

struct WriteDataSetSpec {
  std::string path;
  WriteMode mode = WriteMode::overwrite;
  std::optional<std::string> lookup_keys;  // these make it a lookup file set
  bool keeps_columns = false;              // a data set that exists must have the link's columns already
  std::size_t pool = 0;
};

// Its input is sorted on `key`. `key_types` says how that was encoded.
struct WriteRangeMapSpec {
  std::string path;
  WriteMode mode = WriteMode::overwrite;
  std::string key;
  std::string key_types;
};

// Adds the number of the key's range, among as many as the pool has nodes.
struct FindRangeSpec {
  std::string range_map;
  std::string key;
  std::string key_types;
  std::string result;
  std::size_t pool = 0;
};

// Its one column numbers the rows from 0.
struct GenerateSpec {
  std::string rows;
  bool is_per_node = false;
};

// One that is not needed on one node finds each partition in order already, and only has to merge them.
struct SortSpec {
  std::string key;
  bool is_needed_on_one_node = true;
};

// Flags the last row of each run of equal keys, or with no key the last row of all.
struct MarkLastSpec {
  std::string key;
  std::string flag;
  bool is_per_partition = false;
  bool has_sorted_input = false;
};

enum class KeyAction { draw, create, remove, update, create_or_update, view };

// Works on a surrogate key state file. Only an update has an input. To draw is to serve the stage's pipeline.
struct KeyStateSpec {
  std::string path;
  KeyAction action = KeyAction::draw;
  std::string first_key;
  std::string block_size;
  std::string column;
};

// Keeps the last rows of each partition.
struct TailSpec {
  std::string rows;
  bool is_per_partition = false;
};

// Copies each row to every partition.
struct ReplicateSpec {};

// With a key the inputs, which must be in its order, are merged; without, they follow each other.
struct FunnelSpec {
  std::string key;
};

struct JoinSpec {
  JoinKind kind = JoinKind::inner;
  std::string left_key;
  std::string right_key;
  bool has_sorted_inputs = false;  // if not, the rows are paired as a walk through both would pair them
};

// Holds where the table's key is below the probe's, or equal unless it is strict.
struct BoundSpec {
  std::string table_key;
  std::string probe_key;
  bool is_strict = false;
};

// A null probe key matches nothing. Matches come in the table's order.
struct LookupSpec {
  std::string link;
  std::string probe_key;
  std::string table_key;
  bool returns_all = false;
  std::vector<BoundSpec> bounds;
};

struct AggregateSpec {
  Reduction reduction = Reduction::count_rows;
  std::string argument;
  std::string result;
};

// Other output columns come from each group's first row.
struct GroupSpec {
  std::string key;
  bool is_by_runs = false;
  std::vector<AggregateSpec> aggregates;
  bool has_sorted_input = false;  // or else a key can have several runs
  bool expects_few = false;       // the designer chose a hash table, which DataStage keeps in memory
};

using WorkSpec =
    std::variant<PipelineSpec, ReadTextSpec, WriteTextSpec, ReadDataSetSpec, WriteDataSetSpec, GenerateSpec,
                 SortSpec, MarkLastSpec, TailSpec, WriteRangeMapSpec, FindRangeSpec, ReplicateSpec,
                 FunnelSpec, JoinSpec, LookupSpec, GroupSpec, KeyStateSpec, WriteFileSetSpec,
                 WriteFileSeriesSpec, ReadTableSpec, SparseLookupSpec, WriteTableSpec, KeySequenceSpec>;

template <class Work>
concept DatabaseWork = requires(Work work) { work.query; } || requires(Work work) { work.load; } ||
                       requires(Work work) { work.session; };

struct OperatorSpec {
  std::string stage;
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> outputs;
  WorkSpec work;
};

struct LinkSpec {
  std::string name;
  std::string from;
  std::string to;
};

// A schema file that decided a stage's columns, and what it said then.
struct SchemaSpec {
  std::string stage;
  std::string path;
  std::vector<std::string> parts;  // as `schema_parts` gives them
};

// A shell command that runs before or after the job. There is none if the text is empty.
struct JobCommandSpec {
  std::string text;
  bool is_silent = false;  // the log does not show the text
  bool needs_success = false;
  std::string routine;  // in BASIC; the text is then its argument, and no command

  bool is_set() const { return !text.empty() || !routine.empty(); }
};

struct JobSpec {
  std::string name;
  std::string provenance;
  std::vector<ParameterSpec> parameters;
  std::vector<ValueFileSpec> value_files;
  SettingValues settings;  // these stand in for a project, unless the run is given one
  Rounding decimal_rounding = Rounding::round_inf;
  char decimal_point = '.';
  std::vector<std::string> values_read;   // parameters and macros, as generated code numbers them
  std::vector<std::string> secret_sites;  // their messages could show an encrypted parameter
  bool is_sequence = false;
  bool reads_clock = false;
  bool calls_routines = false;
  std::vector<std::string> demoted;  // codes of warnings
  std::vector<SchemaSpec> schemas;
  JobCommandSpec before;
  JobCommandSpec after;
  std::vector<PoolSpec> pools;  // none if every stage runs on the default pool
  std::vector<LinkSpec> links;
  std::vector<StreamSpec> streams;
  std::vector<OperatorSpec> operators;  // producers before consumers
};

const char* work_name(const WorkSpec& work);
const char* parameter_kind_name(ParameterKind kind);

std::string serialize(const JobSpec& job);
JobSpec deserialize_job(std::string_view bytes);

}  // namespace dsxc
