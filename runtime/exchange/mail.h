#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/abi/packing.h"
#include "runtime/exchange/network.h"

namespace dsxc::exchange {

// Rank 0 runs what cannot spread, and speaks for the job.
inline constexpr int kLeader = 0;

// Those about the job as a whole. Operators have the topics from `kFirstOfOperators` on.
enum JobTopic : Topic {
  kHello,
  kTerms,
  kPulse,
  kNotice,
  kIdle,
  kRollCall,
  kPrepared,
  kFailure,
  kVerdict,
  kFirstOfOperators
};

// What one rank has sent on one topic. Only the scheduler's lock guards it.
class Mailbox : public std::deque<Message> {
 public:
  Message take() {
    Message message = std::move(front());
    pop_front();
    return message;
  }

  template <class Contents>
  Contents take() {
    return packing::unpack<Contents>(take().text());
  }
};

class Mail {
 public:
  // Of the operators' messages.
  struct Counts {
    std::uint64_t sent = 0;
    std::uint64_t delivered = 0;

    bool operator==(const Counts&) const = default;
  };

  explicit Mail(Network& network) : network_(network) {}

  int rank() const { return network_.rank(); }
  int ranks() const { return network_.size(); }
  int next_rank() const { return (rank() + 1) % ranks(); }
  int previous_rank() const { return (rank() + ranks() - 1) % ranks(); }
  bool is_on_own_host(int other) const { return network_.host(other) == network_.host(rank()); }
  bool is_leader() const { return rank() == kLeader; }

  // All ranks must ask in the same order.
  Topic new_topics(std::size_t count) {
    return std::exchange(next_topic_, next_topic_ + static_cast<Topic>(count));
  }
  Mailbox& box(Topic topic, int from) { return boxes_[{topic, from}]; }
  std::vector<Mailbox*> boxes(Topic topic);

  // Any thread may call these three.
  void send(Message message);
  template <class Contents>
  void send(int to, Topic topic, const Contents& contents) {
    send_text(to, topic, packing::pack(contents));
  }
  void accept(Message message);

  // Puts what was accepted into the boxes.
  void deliver();

  Counts counts() const { return {sent_, delivered_}; }
  std::uint64_t sent_bytes() const { return sent_bytes_; }
  std::uint64_t received_bytes() const { return received_bytes_; }

 private:
  void send_text(int to, Topic topic, std::string_view text);

  Network& network_;
  Topic next_topic_ = kFirstOfOperators;
  std::map<std::pair<Topic, int>, Mailbox> boxes_;
  std::mutex mutex_;
  std::vector<Message> accepted_;
  std::atomic<std::uint64_t> sent_ = 0;
  std::uint64_t delivered_ = 0;
  std::atomic<std::uint64_t> sent_bytes_ = 0;
  std::atomic<std::uint64_t> received_bytes_ = 0;
};

}  // namespace dsxc::exchange
