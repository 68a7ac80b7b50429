#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "compiler/driver/commands.h"
#include "compiler/driver/compile.h"
#include "compiler/support/text.h"
#include "compiler/syntax/osh.h"
#include "compiler/syntax/vector_forms.h"
#include "runtime/base/errors.h"
#include "runtime/io/data_set.h"
#include "runtime/io/target_file.h"

namespace dsxc::driver {
namespace {

// A job that is compiled for the columns that the data set has.
int print_rows(const Request& request) {
  ir::ReadDataSet read{.fields = data_set_columns(request.path)};
  ir::Emit emit;
  ir::Link rows{"rows"};
  Assumptions not_of_the_data;
  const syntax::Dialect dialect{.assumptions = &not_of_the_data};
  for (const ir::Field& field : read.fields) {
    const syntax::Source source{field.type.name(), {.file = request.path}};
    ir::ExprPtr value = ir::column(ir::unlinked(field));
    if (field.type.is_vector()) value = syntax::shown_text(value, {dialect, source, {}});
    emit.columns.push_back({rows.fields.emplace_back(field.name, value->type, value->is_nullable), value});
  }
  ir::Job job{.name = "dataset", .links = {rows}};
  job.operators.push_back({.name = "input",
                           .is_sequential = true,
                           .outputs = {0},
                           .core = std::move(read),
                           .body = {.statements = {std::move(emit)}}});
  add_printer(job, true);
  if (request.prints_csv) {
    ir::TextFormat& format = std::get<ir::WriteText>(job.operators.back().core).format;
    for (auto& [field, own] : format.fields)
      own = {.time_pattern = own.time_pattern, .value = {.is_short = field.type.is_decimal()}};
    ir::make_csv(format);
  }
  return compile_and_run(job, "", {.files = {"input=" + request.path}, .nodes = 1, .is_quiet = true});
}

void print_info(io::DataSetReader& reader) {
  const io::DataSetHead& head = reader.head();
  const std::size_t partition = head.stream.index_of(kPartitionColumn);
  std::vector<bool> is_wanted(head.stream.columns.size());
  is_wanted[partition] = true;
  std::map<std::int32_t, std::uint64_t> counts;
  std::uint64_t rows = 0;
  while (const auto block = reader.next_block()) {
    const exec::BatchPtr page = reader.read_page(*block, is_wanted);
    for (const std::int32_t number : std::span(page->values<std::int32_t>(partition), page->rows))
      ++counts[number];
    rows += page->rows;
  }
  if (head.lookup_keys) fmt::print("lookup keys: {}\n", printable(*head.lookup_keys));
  fmt::print("rows: {}\n", rows);
  for (const auto& [number, count] : counts) fmt::print("rows in partition {}: {}\n", number, count);
  const io::DataSetParts parts(reader.path());
  for (const std::string& part : parts.paths()) fmt::print("part: {}\n", printable(part));
  for (const ir::Field& field : data_set_columns(reader.path()))
    fmt::print("column {}: {}\n", printable(field.name), field.type_name());
}

void copy(io::DataSetReader& reader, const std::string& path) {
  io::Targets targets(base::Sync::always);
  io::DataSetWriter writer(targets.add<io::TargetFile>(path, WriteMode::create).file(), reader.head());
  reader.copy_to(writer);
  writer.finish();
  targets.prepare();
  targets.commit();
}

}  // namespace

std::vector<ir::Field> data_set_columns(const std::string& path) {
  const io::DataSetReader reader(io::File::open_to_read(path));
  std::vector<ir::Field> fields;
  for (const ColumnSpec& column : reader.head().stream.columns) {
    if (column.name == kPartitionColumn) continue;
    const ir::Type type = syntax::parse_osh_type(syntax::Source{column.type, {.file = path}});
    fields.emplace_back(column.name.substr(1), type, column.is_nullable);
  }
  return fields;
}

int dataset_command(const Request& request) {
  io::DataSetReader reader(io::File::open_to_read(request.path));
  if (request.shows_info) {
    print_info(reader);
  } else if (!request.copy_path.empty()) {
    copy(reader, request.copy_path);
  } else if (!request.removes) {
    return print_rows(request);
  } else {
    const io::DataSetParts parts(request.path);
    if (unlink(request.path.c_str()) != 0) throw_file_error("remove", request.path);
    parts.remove();
  }
  return 0;
}

}  // namespace dsxc::driver
