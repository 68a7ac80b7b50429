#include "runtime/cluster/leader.h"

#include <algorithm>

#include "runtime/base/errors.h"
#include "runtime/cluster/receipts.h"

namespace dsxc::cluster {

using namespace exchange;
using launch::Milestone;

Leader::Leader(Network& network, const base::JobOptions& options, std::string refusal)
    : Rank(network, options), figures_(network.size()) {
  if (!refusal.empty()) fail({kExitFailed, std::move(refusal)});
  start_watch();
}

void Leader::meet(launch::Workshop& workshop, base::Environment& environment,
                  launch::StopRequests& requests) {
  const Hello own = introduce(environment);
  log_ = &environment.log;
  {
    const std::scoped_lock lock(mutex_);
    workshop_ = &workshop;
    requests_ = &requests;
  }
  wait_until([this] { return has_mail_from_all(kHello); });
  std::vector<HostNames> names;
  bool has_disks = false;
  for (int rank = 0; rank < mail_.ranks(); ++rank) {
    const Hello hello = rank == kLeader ? own : mail_.box(kHello, rank).take<Hello>();
    if (const auto difference = first_difference(own.fingerprints, hello.fingerprints))
      throw JobError(name_of(rank) + " differs from rank 0 in " + *difference +
                     ", so the job does not start");
    names.push_back(hello.host.names);
    has_disks |= !hello.host.disk.empty();
  }
  std::vector<int> owners = place_partitions(environment, options_.nodes == 0, names);
  const std::scoped_lock lock(mutex_);
  share_.terms = {.owners = std::move(owners), .has_disks = has_disks, .macros = local_macros(environment)};
}

bool Leader::has_mail_from_all(Topic topic) {
  for (int rank = kLeader + 1; rank < mail_.ranks(); ++rank) {
    if (mail_.box(topic, rank).empty()) return false;
  }
  return true;
}

launch::Blueprint Leader::lay_out(const base::Environment& environment) {
  if (mail_.ranks() == 1) return workshop_->as_designed();
  share_.terms.has_plain_target = find_plain_targets(workshop_->job, environment);
  layout_.emplace(*workshop_, share_, environment.nodes);
  const std::scoped_lock lock(mutex_);
  places_ = layout_->places();
  return layout_->take_blueprint();
}

exec::Peers* Leader::start_ranks() {
  for (int rank = kLeader + 1; rank < mail_.ranks(); ++rank) mail_.send(rank, kTerms, share_.terms);
  return mail_.ranks() > 1 ? this : nullptr;
}

void Leader::await_ranks() {
  wait_until([this] { return has_mail_from_all(kPrepared); }, true);
}

void Leader::note(Milestone reached) {
  if (reached == Milestone::committed) send_receipt_of_commit(options_);
  const std::scoped_lock lock(mutex_);
  milestone_ = reached;
  share_.may_have_committed = reached >= Milestone::committing;
}

void Leader::deliver() {
  mail_.deliver();
  write_notices();
  if (!has_failure_) return;
  const std::scoped_lock lock(mutex_);
  if (failure_.status == kExitUsage) throw UsageError(failure_.text);
  throw JobError(failure_.text);
}

void Leader::write_notices() {
  for (Mailbox* box : notices_) {
    while (!box->empty()) share_.write_notice(*log_, box->take<std::string>());
  }
}

bool Leader::intercept(const Message& message) {
  if (message.topic == kFailure) {
    const auto failure = packing::unpack<Failure>(message.text());
    fail({failure.status, failure.text + " (" + name_of(message.rank) + ')'});
  } else if (message.topic == kPulse) {
    const std::scoped_lock lock(mutex_);
    if (!has_added_up_) figures_[message.rank] = packing::unpack<Figures>(message.text());
  }
  return message.topic == kFailure || message.topic == kPulse;
}

void Leader::lose(const std::string& reason) { fail({kExitFailed, reason}); }

void Leader::fail(Failure failure) {
  const std::scoped_lock lock(mutex_);
  if (has_failure_) return;
  failure_ = std::move(failure);
  has_failure_ = true;
}

void Leader::beat() {
  // A run that waits for a pipe or a command does not get to see a failure.
  constexpr int kPatientBeats = 3 * kBeatsInSecond;
  for (int rank = kLeader + 1; rank < mail_.ranks(); ++rank) mail_.send({rank, kPulse, allocate_buffer(0)});
  const std::scoped_lock lock(mutex_);
  if (has_failure_ && requests_ && milestone_ == Milestone::started &&
      ++beats_since_failure_ == kPatientBeats)
    requests_->request(failure_.text);
}

void Leader::add_up_figures() {
  const std::scoped_lock lock(mutex_);
  if (!workshop_ || std::exchange(has_added_up_, true)) return;
  figures_[kLeader] = figures_of(*workshop_);
  for (const auto& [rank, operators] : std::span(figures_).subspan(kLeader + 1)) {
    for (std::size_t i = 0; i < rank.link_rows.size(); ++i)
      workshop_->shared.link_rows[i] += rank.link_rows[i];
    for (std::size_t i = 0; i < operators.size(); ++i) {
      const Figures::OfOperator& more = operators[i];
      exec::Usage& usage = workshop_->usage[i];
      usage.busy_nanoseconds += more.busy_nanoseconds;
      usage.rows += more.rows;
      usage.spilled_bytes += more.spilled_bytes;
      exec::raise_to(usage.peak_bytes, more.peak_bytes);
      const bool takes_turns = i < places_.size() && places_[i] == Place::rank_by_rank;
      exec::raise_to(usage.serial_nanoseconds,
                     more.serial_nanoseconds + (takes_turns ? usage.serial_nanoseconds.load() : 0));
    }
  }
}

void Leader::describe_ranks(launch::Outcome& outcome) {
  const std::scoped_lock lock(mutex_);
  for (int rank = 0; rank < mail_.ranks(); ++rank) {
    launch::RankFigures& figures = outcome.ranks.emplace_back(figures_[rank].rank);
    figures.host = network_.host(rank);
    figures.link_rows.resize(outcome.link_rows.size());
  }
  const std::vector<int>& owners = share_.terms.owners;
  for (int partition = 0; partition < std::ssize(owners); ++partition)
    outcome.ranks[owners[partition]].partitions.push_back(partition);
  for (const Place place : places_) outcome.places.push_back(cluster::name_of(place));
}

void Leader::end(int status) {
  send_receipt_of_end(options_, status);
  std::unique_lock lock(mutex_);
  const Verdict verdict{status, share_.may_have_committed, milestone_ == Milestone::committed};
  lock.unlock();
  for (int rank = kLeader + 1; rank < mail_.ranks(); ++rank) mail_.send(rank, kVerdict, verdict);
  leave(status);
}

}  // namespace dsxc::cluster
