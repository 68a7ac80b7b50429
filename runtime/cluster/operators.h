#pragma once

#include "runtime/cluster/share.h"

// Stages as ranks run them together. Their streams are dealt, unless it says otherwise.
namespace dsxc::cluster {

using exchange::OperatorPtr;

enum class PipelineMode {
  anywhere,      // it has no state
  rank_by_rank,  // its state goes round with the turns
  by_partition,  // its streams are sliced
};

// These join a pipeline's twins, and its ledger on rank 0, which logs what they report.
inline constexpr int kPipelineTopics = 3;
OperatorPtr make_pipeline(exec::Wiring wiring, const PipelineSpec& spec, exec::PipelineShared& shared,
                          PipelineMode mode, Share& share, exchange::Topic topics);
OperatorPtr make_ledger(exec::Wiring wiring, const exec::PipelineShared& shared, PipelineMode mode,
                        Share& share, exchange::Topic topics);

// Reads the text that is still in a file.
OperatorPtr make_text_fetch(exec::Wiring wiring, const ReadTextSpec& spec, Share& share);
// On rank 0. A page in a part goes to the rank that wrote it.
OperatorPtr make_page_list(exec::Wiring wiring, const ReadDataSetSpec& spec, const Share& share);

// The first makes the blocks of a data set. The second puts their pages on the rank's disk, and gives
// references.
OperatorPtr make_page_encoder(exec::Wiring wiring, const WriteDataSetSpec& spec);
OperatorPtr make_part_writer(exec::Wiring wiring, const WriteDataSetSpec& spec, io::Targets& targets,
                             Share& share);

// Their second input comes from the output of their twin on the rank before.
OperatorPtr make_text_writer(exec::Wiring wiring, const WriteTextSpec& spec, io::Targets& targets,
                             const Share& share);
OperatorPtr make_block_writer(exec::Wiring wiring, const WriteDataSetSpec& spec, const StreamSpec& link,
                              io::Targets& targets, const Share& share);

}  // namespace dsxc::cluster
