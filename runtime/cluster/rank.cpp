#include "runtime/cluster/rank.h"

#include <algorithm>

#include "runtime/base/errors.h"
#include "runtime/base/machine.h"

namespace dsxc::cluster {
namespace {

using namespace std::chrono_literals;
using exchange::kLeader;

// Every rank has a slice of each sorted turn, which should be worth a message.
exchange::TurnSize turn_size_for(const base::ClusterOptions& options, int ranks) {
  constexpr std::size_t kMb = std::size_t{1} << 20;
  return {options.turn_bytes > 0 ? options.turn_bytes : std::clamp(ranks * kMb / 2, kMb, 16 * kMb)};
}

}  // namespace

Rank::Rank(exchange::Network& network, const base::JobOptions& options)
    : network_(network),
      options_(options),
      mail_(network),
      share_{mail_, turn_size_for(options.cluster, network.size())},
      stalls_(mail_),
      silent_beats_(network.size()) {}

// Workers poll between tasks, but a task or a command can take any time. And MPI itself can block on a host
// that is cut off, so the thread that watches never calls it.
void Rank::start_watch() {
  mover_.emplace(10ms, [this] { poll(); });
  watcher_.emplace(1000ms / kBeatsInSecond, [this] { watch(); });
}

void Rank::poll() {
  try {
    network_.poll([this](exchange::Message message) { receive(std::move(message)); });
  } catch (const std::exception& error) {
    note_loss(error.what());
  }
}

void Rank::receive(exchange::Message message) {
  silent_beats_[message.rank] = 0;
  if (!intercept(message)) mail_.accept(std::move(message));
}

// Silence counts in this rank's own beats, so a job that is suspended as a whole carries on.
void Rank::watch() {
  beat();
  const int seconds = options_.cluster.timeout_seconds;
  // Rank 0 should be the one to say it.
  const int most = (seconds + (mail_.is_leader() ? 0 : 2)) * kBeatsInSecond;
  for (int rank = 0; rank < mail_.ranks(); ++rank) {
    if ((rank == kLeader) != mail_.is_leader() && ++silent_beats_[rank] > most)
      note_loss(name_of(rank) + " has been silent for " + std::to_string(seconds) +
                " s, so it has died or is cut off");
  }
}

void Rank::note_loss(const std::string& reason) {
  if (!has_lost_one_.exchange(true)) lose(reason);
}

Hello Rank::introduce(base::Environment& environment) {
  threads_ = environment.threads;
  Hello hello{take_fingerprints(options_, environment), find_own_host(environment, network_.rank_on_host())};
  share_.disk = hello.host.disk;
  return hello;
}

void Rank::wait_until(const std::function<bool()>& holds, bool is_running) {
  constexpr int kShortWaits = 400;
  for (int waits = 0;; waits = std::min(waits + 1, kShortWaits)) {
    poll();
    deliver();
    if (holds()) return;
    if (is_running) note_idle([] { return false; });
    std::this_thread::sleep_for(waits < kShortWaits ? 20us : 1000us);
  }
}

Figures Rank::figures_of(const launch::Workshop& workshop) const {
  const auto& link_rows = workshop.shared.link_rows;
  const exec::Usage& exchanges = share_.exchange_usage;
  Figures figures{{.threads = threads_,
                   .link_rows = {link_rows.begin(), link_rows.end()},
                   .sent_bytes = mail_.sent_bytes(),
                   .received_bytes = mail_.received_bytes(),
                   .spilled_bytes = exchanges.spilled_bytes,
                   .peak_bytes = base::peak_resident_memory(),
                   .busy_nanoseconds = exchanges.busy_nanoseconds,
                   .exchange_nanoseconds = exchanges.busy_nanoseconds}};
  for (const exec::Usage& usage : workshop.usage) {
    figures.operators.emplace_back(usage.busy_nanoseconds, usage.serial_nanoseconds, usage.rows,
                                   usage.peak_bytes, usage.spilled_bytes);
    figures.rank.busy_nanoseconds += usage.busy_nanoseconds;
    figures.rank.spilled_bytes += usage.spilled_bytes;
  }
  return figures;
}

std::string Rank::name_of(int rank) const {
  return "rank " + std::to_string(rank) + " on " + network_.host(rank);
}

void Rank::leave(int status) {
  if (has_lost_one_.exchange(true)) network_.abort(status);
  const Timer deadline(std::chrono::seconds(options_.cluster.timeout_seconds),
                       [&] { network_.abort(status); });
  watcher_.reset();
  mover_.reset();
  try {
    network_.close();
  } catch (const JobError&) {
    network_.abort(status);
  }
}

}  // namespace dsxc::cluster
