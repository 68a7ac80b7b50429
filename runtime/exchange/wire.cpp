#include <algorithm>
#include <cstring>

#include "runtime/exchange/operators.h"
#include "runtime/exec/page.h"

// A batch travels as its page or its text, then its envelope, and then the size of that. An empty message
// ends the stream. The receiver answers each batch with a credit once its channel has taken it.
namespace dsxc::exchange {
namespace {

using namespace exec;

struct Envelope {
  std::string file_name;
  std::int32_t file_number;
  std::size_t first_line;
  std::uint64_t first_record;
  std::size_t most_records;
  bool ends_turn;
  bool is_elsewhere;
};

Message pack(const Batch& batch, const StreamSpec& stream) {
  const std::string envelope =
      packing::pack(Envelope{std::string(batch.file_name.view()), batch.file_number, batch.first_line,
                             batch.first_record, batch.most_records, batch.ends_turn, batch.is_elsewhere});
  const std::size_t envelope_size = envelope.size();
  Message message;
  const auto allocate = [&](std::size_t size) {
    message.size = size + envelope_size + sizeof envelope_size;
    return message.bytes = allocate_buffer(message.size);
  };
  if (batch.rows > 0) {
    Page::pack(batch, stream, allocate);
  } else {
    std::ranges::copy(batch.text.view(), allocate(batch.text.size).get());
  }
  char* end = message.bytes.get() + message.size - sizeof envelope_size;
  std::ranges::copy(envelope, end - envelope_size);
  std::memcpy(end, &envelope_size, sizeof envelope_size);
  return message;
}

BatchPtr unpack(const Message& message, const StreamSpec& stream) {
  std::size_t envelope_size = 0;
  std::memcpy(&envelope_size, message.bytes.get() + message.size - sizeof envelope_size,
              sizeof envelope_size);
  const std::size_t size = message.size - sizeof envelope_size - envelope_size;
  const auto envelope = packing::unpack<Envelope>(message.text().substr(size));
  std::shared_ptr<Batch> batch;
  if (stream.is_text) {
    batch = make_text_batch(envelope.file_name);
    batch->file_name = std::exchange(batch->text, {message.bytes.get(), size});
    batch->strings.push_back(message.bytes);
  } else {
    batch = size > 0 ? Page::open(message.bytes, size, stream).value().unpack()
                     : std::make_shared<Batch>(*make_turn_end(stream));
  }
  batch->file_number = envelope.file_number;
  batch->first_line = envelope.first_line;
  batch->first_record = envelope.first_record;
  batch->most_records = envelope.most_records;
  batch->ends_turn = envelope.ends_turn;
  batch->is_elsewhere = envelope.is_elsewhere;
  return batch;
}

class Outlet final : public Operator {
 public:
  Outlet(Wiring connections, Mail& mail, int to, Topic topics)
      : Operator(std::move(connections)),
        mail_(mail),
        to_(to),
        topic_(topics),
        credits_(mail.box(topics + 1, to)) {}

  Task claim() override {
    for (; !credits_.empty(); credits_.pop_front()) --unanswered_;
    Channel& channel = *wiring.inputs.front();
    if (is_packing_ || has_ended_) return {};
    if (channel.has_ended()) {
      has_ended_ = true;
      return {.finish = [this] { mail_.send({to_, topic_, allocate_buffer(0)}); }};
    }
    if (!channel.is_ready() || unanswered_ > channel.window() / 2) return {};
    ++unanswered_;
    is_packing_ = true;
    return {[this, batch = channel.take()] {
              const Message packed = pack(*batch, input());
              mail_.send({to_, topic_, packed.bytes, packed.size});
            },
            [this] { is_packing_ = false; }};
  }

  bool is_done() const override { return has_ended_; }

 private:
  Mail& mail_;
  int to_;
  Topic topic_;
  Mailbox& credits_;
  std::size_t unanswered_ = 0;
  bool is_packing_ = false;
  bool has_ended_ = false;
};

class Inlet final : public Operator {
 public:
  Inlet(Wiring connections, Mail& mail, int from, Topic topics)
      : Operator(std::move(connections)),
        mail_(mail),
        from_(from),
        credit_topic_(topics + 1),
        box_(mail.box(topics, from)) {}

  Task claim() override {
    Channel* channel = wiring.outputs.front();
    if (box_.empty() || is_done() || !channel->has_room()) return {};
    mail_.send({from_, credit_topic_, allocate_buffer(0)});
    const auto batch = std::make_shared<BatchPtr>();
    return {[this, batch, message = box_.take()] { *batch = unpack(message, output()); },
            [batch, channel, ticket = channel->reserve()] { channel->fill(ticket, {*batch}); }};
  }

  bool is_done() const override { return !box_.empty() && box_.front().size == 0; }

 private:
  Mail& mail_;
  int from_;
  Topic credit_topic_;
  Mailbox& box_;
};

}  // namespace

OperatorPtr make_outlet(Wiring wiring, Mail& mail, int to, Topic topics) {
  return std::make_unique<Outlet>(std::move(wiring), mail, to, topics);
}

OperatorPtr make_inlet(Wiring wiring, Mail& mail, int from, Topic topics) {
  return std::make_unique<Inlet>(std::move(wiring), mail, from, topics);
}

}  // namespace dsxc::exchange
