#include "runtime/exchange/network.h"

#define MPICH_SKIP_MPICXX
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <deque>
#include <map>
#include <thread>
#include <utility>

#include "runtime/base/errors.h"

namespace dsxc::exchange {
namespace {

using namespace std::chrono_literals;

// The greatest that the standard promises.
constexpr Topic kGoodbye = 32'767;
constexpr std::array kCountsOfStrangers = {"SLURM_STEP_NUM_TASKS", "OMPI_COMM_WORLD_SIZE"};

void check(int result) {
  if (result == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int size = 0;
  MPI_Error_string(result, text.data(), &size);
  throw JobError(std::string("MPI failed: ") + text.data());
}

int number_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? static_cast<int>(std::strtol(value, nullptr, 10)) : 0;
}

// A command that the job runs may be a cluster job itself.
void hide_launcher_from_commands() {
  if (const int descriptor = number_in("PMI_FD"); descriptor > 0) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  for (const char* name : {"PMI_FD", "PMI_PORT", "PMI_ID", "PMI_RANK", "PMI_SIZE"}) unsetenv(name);
  for (const char* name : kCountsOfStrangers) unsetenv(name);
}

struct Transfer {
  MPI_Request request;
  Message message;

  bool is_done() {
    int is_done = 0;
    check(MPI_Test(&request, &is_done, MPI_STATUS_IGNORE));
    return is_done != 0;
  }
};

// By the other rank, so that one that is cut off holds up no other.
using Queues = std::map<int, std::deque<Transfer>>;

void finish_transfers(Queues& queues, const std::function<void(Message)>& take) {
  for (auto entry = queues.begin(); entry != queues.end();) {
    std::deque<Transfer>& queue = entry->second;
    while (!queue.empty() && queue.front().is_done()) {
      Message message = std::move(queue.front().message);
      queue.pop_front();
      take(std::move(message));
    }
    entry = queue.empty() ? queues.erase(entry) : std::next(entry);
  }
}

}  // namespace

struct Network::Transfers {
  Queues leaving;
  Queues arriving;
  int goodbyes = 0;
};

bool Network::is_offered() { return std::getenv("PMI_FD") || std::getenv("PMI_PORT"); }

bool Network::is_first_process() { return number_in("PMI_RANK") == 0 && number_in("PMI_ID") == 0; }

int Network::count_strangers() {
  return std::max(number_in(kCountsOfStrangers[0]), number_in(kCountsOfStrangers[1]));
}

Network::Network() : transfers_(std::make_unique<Transfers>()) {
  // Half of MPICH's start goes to listing the PCI devices, which its UCX layer does not use.
  constexpr const char* kComponents = "HWLOC_COMPONENTS";
  const bool is_chosen = std::getenv(kComponents) != nullptr;
  if (!is_chosen) setenv(kComponents, "-pci,-linuxio", 0);
  int threading = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading));
  if (!is_chosen) unsetenv(kComponents);
  hide_launcher_from_commands();
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(MPI_COMM_WORLD, &rank_));
  check(MPI_Comm_size(MPI_COMM_WORLD, &size_));
  if (threading < MPI_THREAD_SERIALIZED) throw JobError("this MPI library was built without threads");

  MPI_Comm neighbours = MPI_COMM_NULL;
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours));
  check(MPI_Comm_rank(neighbours, &rank_on_host_));
  check(MPI_Comm_size(neighbours, &ranks_on_host_));
  check(MPI_Comm_free(&neighbours));
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  hosts_ = gather(name.data());
}

Network::~Network() = default;

std::vector<std::string> Network::gather(std::string_view own) {
  constexpr int kRoom = 256;
  std::vector<std::array<char, kRoom>> all(size_);
  own.copy(all[rank_].data(), kRoom - 1);
  check(MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all.data(), kRoom, MPI_BYTE, MPI_COMM_WORLD));
  std::vector<std::string> texts;
  texts.reserve(all.size());
  for (const auto& text : all) texts.emplace_back(text.data());
  return texts;
}

void Network::send(Message message) {
  if (message.size > INT_MAX)
    throw JobError("a few thousand rows hold over 2 GB, which is the limit in a cluster");
  const std::scoped_lock lock(outbox_mutex_);
  if (!is_closing_) outbox_.push_back(std::move(message));
}

void Network::poll(const std::function<void(Message)>& receive) {
  const std::unique_lock lock(mpi_mutex_, std::try_to_lock);
  if (lock && !is_closing_) move_messages(receive);
}

void Network::move_messages(const std::function<void(Message)>& receive) {
  std::unique_lock lock(outbox_mutex_);
  std::vector<Message> outbox = std::exchange(outbox_, {});
  lock.unlock();
  for (Message& message : outbox) {
    if (message.rank == rank_) {
      receive(std::move(message));
      continue;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Isend(message.bytes.get(), static_cast<int>(message.size), MPI_BYTE, message.rank,
                    message.topic, MPI_COMM_WORLD, &request));
    transfers_->leaving[message.rank].emplace_back(request, std::move(message));
  }
  // A probe that finds nothing then takes in what has come, so it needs a second to see that.
  for (int misses = 0; misses < 2;) {
    int is_found = 0;
    MPI_Message found = MPI_MESSAGE_NULL;
    MPI_Status status{};
    check(MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &is_found, &found, &status));
    if (is_found == 0) {
      ++misses;
      continue;
    }
    int size = 0;
    check(MPI_Get_count(&status, MPI_BYTE, &size));
    Transfer& transfer = transfers_->arriving[status.MPI_SOURCE].emplace_back(
        MPI_REQUEST_NULL,
        Message{status.MPI_SOURCE, status.MPI_TAG, allocate_buffer(size), static_cast<std::size_t>(size)});
    check(MPI_Imrecv(transfer.message.bytes.get(), size, MPI_BYTE, &found, &transfer.request));
  }
  finish_transfers(transfers_->leaving, [](const Message&) {});
  finish_transfers(transfers_->arriving, [&](Message message) {
    if (message.topic != kGoodbye) return receive(std::move(message));
    ++transfers_->goodbyes;
  });
}

// MPI may end only when no message is on its way, and a rank's goodbye is its last.
void Network::close() {
  {
    const std::scoped_lock lock(outbox_mutex_);
    is_closing_ = true;
    for (int other = 0; other < size_; ++other) {
      if (other != rank_) outbox_.push_back({other, kGoodbye, allocate_buffer(0)});
    }
  }
  for (std::unique_lock lock(mpi_mutex_);; lock.lock()) {
    move_messages([](const Message&) {});
    if (transfers_->goodbyes == size_ - 1 && transfers_->leaving.empty()) break;
    lock.unlock();
    std::this_thread::sleep_for(50us);
  }
  // Over TCP, MPICH 4.0 hangs if one rank closes its connections while another is still polling.
  if (ranks_on_host_ < size_) std::this_thread::sleep_for(100ms);
  mpi_mutex_.lock();
  MPI_Finalize();
}

void Network::abort(int status) {
  // The launcher has to pass the log on first.
  std::this_thread::sleep_for(200ms);
  // Another thread may be stuck in MPI, and a launcher that is cut off never answers.
  std::thread([this, status] {
    mpi_mutex_.lock();
    MPI_Abort(MPI_COMM_WORLD, status);
  }).detach();
  std::this_thread::sleep_for(1s);
  _exit(status);
}

}  // namespace dsxc::exchange
