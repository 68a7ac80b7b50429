#include <algorithm>

#include "runtime/cluster/operators.h"

namespace dsxc::cluster {
namespace {

using namespace exec;
using exchange::kLeader;
using exchange::Mailbox;
using exchange::Topic;

enum : Topic { kAccounts, kStates, kUnreadRows };
static_assert(kUnreadRows < kPipelineTopics);

// A `Report` holds an address, which means nothing on another rank.
struct SentReport {
  Level level;
  std::string site;
  Cause cause;
  std::uint64_t count;
  std::vector<Report::Example> examples;
};

struct Account {
  std::vector<SentReport> reports;
  ChunkExtent extent;
};

// Only the last can end a turn. None at all, from rank 0, ends the stream.
using Accounts = std::vector<Account>;

// It must outlive the base class, which refers to it.
struct OwnSpec {
  PipelineSpec own_spec;
};

class SpreadPipeline final : private OwnSpec, public PipelineOperator {
 public:
  SpreadPipeline(Wiring connections, const PipelineSpec& spec, PipelineShared& shared, PipelineMode mode,
                 Share& share, Topic topics)
      : OwnSpec{spec},
        PipelineOperator(std::move(connections), own_spec, shared),
        passes_state_(mode == PipelineMode::rank_by_rank),
        mail_(share.mail),
        topics_(topics),
        states_(mail_.box(topics + kStates, mail_.previous_rank())),
        has_state_(!passes_state_ || mail_.is_leader()) {
    // The state starts on rank 0, and ends there.
    own_spec.has_triggers &= mail_.is_leader();
  }

  Task claim() override {
    if (!has_state_ && !states_.empty()) {
      state().copy_in(states_.take<std::vector<std::string>>());
      has_state_ = true;
    }
    if (has_ended_) return {};
    if (PipelineOperator::is_done() && !has_chunks_in_flight() && (has_state_ || !mail_.is_leader())) {
      has_ended_ = true;
      return {.finish = [this] {
        if (mail_.is_leader()) mail_.send(kLeader, topics_ + kAccounts, Accounts());
      }};
    }
    return has_state_ ? PipelineOperator::claim() : Task{};
  }

  bool is_done() const override { return has_ended_; }

  // Rank 0 prepares last.
  void prepare() override {
    std::vector<std::int64_t> unread = state().count_unread_rows();
    if (unread.empty()) return;
    if (!mail_.is_leader()) return mail_.send(kLeader, topics_ + kUnreadRows, unread);
    for (int rank = kLeader + 1; rank < mail_.ranks(); ++rank) {
      const auto more = mail_.box(topics_ + kUnreadRows, rank).take<std::vector<std::int64_t>>();
      std::ranges::transform(unread, more, unread.begin(), std::plus());
    }
    state().warn_of_unread_rows(unread, wiring.environment.log);
  }

 private:
  bool account_for(const std::vector<Report>& reports, const ChunkExtent& extent) override {
    constexpr std::size_t kMostUnsent = 64;
    const bool ends_job = std::ranges::any_of(
        reports, [&](const Report& report) { return is_fatal(report, wiring.environment); });
    Account& account = unsent_.emplace_back(std::vector<SentReport>(), extent);
    for (const Report& report : reports)
      account.reports.emplace_back(report.level, report.site, report.cause, report.count, report.examples);
    if (extent.ends_turn || !reports.empty() || unsent_.size() == kMostUnsent)
      mail_.send(kLeader, topics_ + kAccounts, std::exchange(unsent_, {}));
    if (extent.ends_turn && passes_state_ && !ends_job) {
      mail_.send(mail_.next_rank(), topics_ + kStates, state().copy_out());
      has_state_ = false;
    }
    return !ends_job;
  }

  bool passes_state_;
  exchange::Mail& mail_;
  Topic topics_;
  Mailbox& states_;
  bool has_state_;
  bool has_ended_ = false;
  Accounts unsent_;
};

// Takes the accounts in the order of the stream, so that the log has the lines, examples and limits that one
// process gives. Of a sliced turn, it takes the ranks' accounts as they come.
class Ledger final : public Operator {
 public:
  Ledger(Wiring connections, const PipelineShared& shared, bool is_sliced, exchange::Mail& mail, Topic topics)
      : Operator(std::move(connections)),
        log_(wiring.environment, shared.secret_sites, wiring.stage),
        is_sliced_(is_sliced),
        boxes_(mail.boxes(topics + kAccounts)) {
    start_turn();
  }

  Task claim() override {
    const auto ready = std::ranges::find_if_not(awaited_, &Mailbox::empty);
    if (ready == awaited_.end()) return {};
    return {.finish = [this, box = *ready] { enter(*box); }};
  }

  bool is_done() const override { return awaited_.empty(); }
  void summarize() override { log_.summarize(); }

 private:
  void start_turn() { awaited_ = is_sliced_ ? boxes_ : std::vector{boxes_[turns_ % boxes_.size()]}; }

  void enter(Mailbox& box) {
    auto accounts = box.take<Accounts>();
    if (accounts.empty()) return awaited_.clear();
    for (auto& [sent, extent] : accounts) {
      std::vector<Report> reports;
      reports.reserve(sent.size());
      for (SentReport& report : sent)
        reports.emplace_back(report.level, report.site.c_str(), report.cause, report.count,
                             std::move(report.examples));
      // The rows of a sliced turn count from its start.
      if (is_sliced_) rows_in_turn_ += std::exchange(extent.lines, 0);
      log_.add(reports, extent);
    }
    if (accounts.back().extent.ends_turn) std::erase(awaited_, &box);
    if (!awaited_.empty()) return;
    log_.add({}, {.lines = std::exchange(rows_in_turn_, 0)});
    ++turns_;
    start_turn();
  }

  ReportLog log_;
  bool is_sliced_;
  std::vector<Mailbox*> boxes_;
  std::vector<Mailbox*> awaited_;
  std::size_t turns_ = 0;
  std::size_t rows_in_turn_ = 0;
};

}  // namespace

OperatorPtr make_pipeline(Wiring wiring, const PipelineSpec& spec, PipelineShared& shared, PipelineMode mode,
                          Share& share, Topic topics) {
  return std::make_unique<SpreadPipeline>(std::move(wiring), spec, shared, mode, share, topics);
}

OperatorPtr make_ledger(Wiring wiring, const PipelineShared& shared, PipelineMode mode, Share& share,
                        Topic topics) {
  return std::make_unique<Ledger>(std::move(wiring), shared, mode == PipelineMode::by_partition, share.mail,
                                  topics);
}

}  // namespace dsxc::cluster
