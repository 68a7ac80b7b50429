#include "runtime/exchange/stalls.h"

#include <stdexcept>

namespace dsxc::exchange {

Stalls::Stalls(Mail& mail)
    : mail_(mail),
      roll_calls_(mail.box(kRollCall, kLeader)),
      answers_(mail.boxes(kIdle)),
      latest_(mail.ranks()) {}

void Stalls::note_idle(const std::function<bool()>& widen) {
  // Most waits are over sooner.
  constexpr std::chrono::milliseconds kPatience(2);
  if (!roll_calls_.empty()) {
    const auto call = roll_calls_.take<RollCall>();
    own_.roll_call = call.number;
    own_.has_widened = call.widens && widen();
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(own_.counts, mail_.counts()) != own_.counts) last_change_ = now;
  if (own_ != given_ && now - last_change_ > kPatience) mail_.send(kLeader, kIdle, *(given_ = own_));
  if (mail_.is_leader()) judge();
}

void Stalls::judge() {
  std::vector<Mail::Counts> counts;
  std::uint64_t on_their_way = 0;
  bool has_any_widened = false;
  for (int rank = 0; rank < mail_.ranks(); ++rank) {
    std::optional<Answer>& answer = latest_[rank];
    while (!answers_[rank]->empty()) answer = answers_[rank]->take<Answer>();
    if (!answer || answer->roll_call != roll_call_.number) continue;
    counts.push_back(answer->counts);
    on_their_way += answer->counts.sent - answer->counts.delivered;
    has_any_widened |= answer->has_widened;
  }
  if (counts.size() < latest_.size() || on_their_way != 0) return;
  const bool has_stalled = counts == counts_before_;
  if (has_stalled && roll_call_.widens && !has_any_widened) throw std::logic_error("the ranks have stalled");
  counts_before_ = std::move(counts);
  roll_call_ = {roll_call_.number + 1, has_stalled};
  for (int rank = 0; rank < mail_.ranks(); ++rank) mail_.send(rank, kRollCall, roll_call_);
}

}  // namespace dsxc::exchange
