#pragma once

#include <functional>
#include <memory>

#include "runtime/exec/operator.h"
#include "runtime/io/data_set.h"
#include "runtime/io/target_file.h"
#include "runtime/state/key_source.h"

// Each checks its files when it is made, so that a missing input stops the job before any row moves.
namespace dsxc::io {

// In a cluster, a reader gives only the place of the text that any rank can read.
struct SharedReading {
  std::size_t turn_bytes = 0;
  std::function<void(const std::string& notice)> notify;
};

std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const ReadTextSpec& spec,
                                              SharedReading shared = {});
// With an input, it reads the pages that this lists.
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const ReadDataSetSpec& spec);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const FindRangeSpec& spec);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const WriteTextSpec& spec,
                                              Targets& targets);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const WriteFileSetSpec& spec,
                                              Targets& targets);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const WriteFileSeriesSpec& spec,
                                              Targets& targets);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const WriteDataSetSpec& spec,
                                              Targets& targets);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const WriteRangeMapSpec& spec,
                                              Targets& targets);
std::unique_ptr<exec::Operator> make_operator(exec::Wiring wiring, const KeyStateSpec& spec,
                                              state::KeySources& sources);

// What the two kinds of writer start with, for a cluster's to do the same.
std::string path_of(const base::Environment& environment, const std::string& stage,
                    const WriteTextSpec& spec);
TargetFile& add_target(Targets& targets, const std::string& path, const WriteTextSpec& spec);
DataSetHead head_of(const std::string& path, const WriteDataSetSpec& spec, const exec::Wiring& wiring,
                    const StreamSpec& link);

}  // namespace dsxc::io
