#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/exchange/mail.h"

namespace dsxc::exchange {

// Finds out that all ranks wait for each other, which none can see alone. Idle ranks tell rank 0 how many
// messages they have sent and had. If those add up, and are the same at the next roll call, nothing moves.
class Stalls {
 public:
  explicit Stalls(Mail& mail);

  // See `exec::Peers`.
  void note_idle(const std::function<bool()>& widen);

 private:
  struct RollCall {
    std::uint64_t number = 0;
    bool widens = false;
  };

  struct Answer {
    std::uint64_t roll_call = 0;
    Mail::Counts counts;
    bool has_widened = false;

    bool operator==(const Answer&) const = default;
  };

  void judge();

  Mail& mail_;
  Mailbox& roll_calls_;
  Answer own_;
  std::optional<Answer> given_;
  std::chrono::steady_clock::time_point last_change_;

  // Rank 0's.
  std::vector<Mailbox*> answers_;
  std::vector<std::optional<Answer>> latest_;
  RollCall roll_call_;
  std::vector<Mail::Counts> counts_before_;
};

}  // namespace dsxc::exchange
