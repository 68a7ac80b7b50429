#include "runtime/exchange/mail.h"

#include <algorithm>

namespace dsxc::exchange {

std::vector<Mailbox*> Mail::boxes(Topic topic) {
  std::vector<Mailbox*> all(ranks());
  for (int from = 0; from < ranks(); ++from) all[from] = &box(topic, from);
  return all;
}

void Mail::send(Message message) {
  if (message.topic >= kFirstOfOperators) {
    ++sent_;
    if (message.rank != rank()) sent_bytes_ += message.size;
  }
  network_.send(std::move(message));
}

void Mail::send_text(int to, Topic topic, std::string_view text) {
  const Buffer bytes = allocate_buffer(text.size());
  std::ranges::copy(text, bytes.get());
  send({to, topic, bytes, text.size()});
}

void Mail::accept(Message message) {
  if (message.topic >= kFirstOfOperators && message.rank != rank()) received_bytes_ += message.size;
  const std::scoped_lock lock(mutex_);
  accepted_.push_back(std::move(message));
}

void Mail::deliver() {
  const std::scoped_lock lock(mutex_);
  for (Message& message : accepted_) {
    if (message.topic >= kFirstOfOperators) ++delivered_;
    box(message.topic, message.rank).push_back(std::move(message));
  }
  accepted_.clear();
}

}  // namespace dsxc::exchange
