#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/exchange/mail.h"
#include "runtime/exchange/turn_size.h"
#include "runtime/exec/operator.h"

// What exchanges are made of. A stream is a sequence of turns, in one of two forms. If it is dealt, turn t is
// all on rank t modulo their number, and every rank has as many. If it is sliced, each rank has some rows of
// every turn, in their order.
namespace dsxc::exchange {

using OperatorPtr = std::unique_ptr<exec::Operator>;

// The two ends of a channel between ranks, which takes two topics. It has back-pressure like any other.
OperatorPtr make_outlet(exec::Wiring wiring, Mail& mail, int to, Topic topics);
OperatorPtr make_inlet(exec::Wiring wiring, Mail& mail, int from, Topic topics);

// Divides a stream that is all on one rank into turns.
OperatorPtr make_dealer(exec::Wiring wiring, TurnSize size, int ranks);
// Gives each turn to the next of its outputs.
OperatorPtr make_dispatch(exec::Wiring wiring);
// Takes each turn from the next of its inputs.
OperatorPtr make_interleave(exec::Wiring wiring);
// Gives each row of a dealt stream the number of its turn as its place, and leaves the turns unmarked.
OperatorPtr make_turn_numbers(exec::Wiring wiring, const Mail& mail);

// Copies the strings of each batch together. A sort's lie all over its memory, and would miss the cache again
// at each step of a merge.
OperatorPtr make_compaction(exec::Wiring wiring);

// These three have an output for each rank. If that has a place, it is the row's number within its turn.
OperatorPtr make_scatter_by_hash(exec::Wiring wiring, const std::string& key);
OperatorPtr make_scatter_by_partition(exec::Wiring wiring, const std::vector<int>& owners);
OperatorPtr make_broadcast(exec::Wiring wiring);

// Slices inputs that each rank has sorted: all ranks end a turn at the same key, in all inputs. It takes a
// topic for each.
struct CutSpec {
  std::vector<std::string> keys;
  bool keeps_keys_whole;
  TurnSize size;
  Topic topics;
};
OperatorPtr make_cut(exec::Wiring wiring, CutSpec spec, Mail& mail);

// Merges its inputs by the key, if there is one, and then by their places, if they have any. It works by
// turns.
OperatorPtr make_merge(exec::Wiring wiring, const std::string& key);

}  // namespace dsxc::exchange
