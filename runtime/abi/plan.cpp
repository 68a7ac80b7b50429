#include "runtime/abi/plan.h"

#include <algorithm>
#include <array>

#include "runtime/abi/packing.h"
#include "runtime/abi/sequence.h"

namespace dsxc {

std::size_t storage_size(Storage storage) {
  static constexpr std::array<std::size_t, 12> kSizes = {1, 2, 4, 8, 16, 1, 2, 4, 8, 4, 8, 16};
  return kSizes[static_cast<std::size_t>(storage)];
}

std::optional<std::size_t> StreamSpec::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &ColumnSpec::name);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

const char* work_name(const WorkSpec& work) {
  static constexpr auto kNames = std::to_array({"pipeline",
                                                "read",
                                                "write",
                                                "read data set",
                                                "write data set",
                                                "generate",
                                                "sort",
                                                "mark last",
                                                "tail",
                                                "write range map",
                                                "find range",
                                                "replicate",
                                                "funnel",
                                                "join",
                                                "lookup",
                                                "group",
                                                "key state",
                                                "write file set",
                                                "write file series",
                                                "read table",
                                                "sparse lookup",
                                                "write table",
                                                "key sequence"});
  static_assert(kNames.size() == std::variant_size_v<WorkSpec>);
  return kNames[work.index()];
}

const char* parameter_kind_name(ParameterKind kind) {
  static constexpr std::array kNames = {"string", "secret", "integer", "float",
                                        "path",   "list",   "date",    "time"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string serialize(const JobSpec& job) { return packing::pack(job); }

JobSpec deserialize_job(std::string_view bytes) { return packing::unpack<JobSpec>(bytes); }

std::string serialize(const SequenceSpec& sequence) { return packing::pack(sequence); }

SequenceSpec deserialize_sequence(std::string_view bytes) { return packing::unpack<SequenceSpec>(bytes); }

}  // namespace dsxc
