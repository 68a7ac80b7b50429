#include "runtime/io/range_map.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <sstream>

#include "runtime/base/errors.h"
#include "runtime/exec/serial_operator.h"
#include "runtime/io/operators.h"
#include "runtime/io/target_file.h"

namespace dsxc::io {
namespace {

using namespace exec;

constexpr std::string_view kMagic = "dsxc range map ";
constexpr std::size_t kMostKeys = 16'384;
// The start of a key is a boundary too, so cutting one only makes the ranges less even.
constexpr std::size_t kMostKeyBytes = 256;

// Enough of the file to hold any map.
std::string read_start(const std::string& path) {
  std::string text(4 * kMostKeys * kMostKeyBytes, '\0');
  text.resize(File::open_to_read(path).read(text.data(), text.size()));
  return text;
}

class WriteRangeMap final : public SerialOperator {
 public:
  WriteRangeMap(Wiring connections, const WriteRangeMapSpec& spec, Targets& targets)
      : SerialOperator(std::move(connections)),
        spec_(spec),
        file_(targets.add<TargetFile>(wiring.environment.path(wiring.stage, spec.path), spec.mode).file()) {}

  void prepare() override { file_.write(sample_.as_range_map(spec_.key_types)); }

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    const Str* keys = batch->values<Str>(input().index_of(spec_.key));
    for (std::size_t row = 0; row < batch->rows; ++row) sample_.add(keys[row].view());
    return read(0);
  }

  const WriteRangeMapSpec& spec_;
  File& file_;
  KeySample sample_;
};

class FindRange final : public SerialOperator {
 public:
  // The map is not the stage's own file, so --file leaves it alone.
  FindRange(Wiring connections, const FindRangeSpec& spec)
      : SerialOperator(std::move(connections)),
        spec_(spec),
        boundaries_(read_boundaries(wiring.environment.path("", spec.range_map), spec.key_types,
                                    wiring.environment.pool_sizes[spec.pool])) {}

 private:
  Next step(BatchPtr batch) override {
    if (!batch) return kStop;
    emit_later([this, batch] { return with_ranges(batch); });
    pass_turn(*batch);
    return read(0);
  }

  BatchPtr with_ranges(const BatchPtr& rows) const {
    const auto batch = make_batch(output(), rows->rows);
    batch->share(output(), rows, input());
    const auto column = output().find(spec_.result);
    if (!column) return batch;
    batch->columns[*column] = batch->allocate(output().columns[*column], rows->rows);
    auto* ranges = static_cast<std::uint32_t*>(batch->columns[*column].values);
    const Str* keys = rows->values<Str>(input().index_of(spec_.key));
    for (std::size_t row = 0; row < rows->rows; ++row)
      ranges[row] = std::ranges::upper_bound(boundaries_, keys[row].view()) - boundaries_.begin();
    return batch;
  }

  const FindRangeSpec& spec_;
  std::vector<std::string> boundaries_;
};

}  // namespace

void KeySample::add(std::string_view key) {
  if (seen_++ % period_ != 0) return;
  if (keys_.size() == kMostKeys) {
    for (std::size_t i = 1; i < kMostKeys / 2; ++i) keys_[i] = std::move(keys_[2 * i]);
    keys_.resize(kMostKeys / 2);
    period_ *= 2;
  }
  keys_.emplace_back(key.substr(0, kMostKeyBytes));
}

std::string KeySample::as_range_map(const std::string& key_types) const {
  std::string text = std::string(kMagic) + "1\nkeys " + key_types + '\n';
  for (const std::string& key : keys_) text += boost::algorithm::hex_lower(key) + '\n';
  return text + "end\n";
}

std::vector<std::string> read_boundaries(const std::string& path, const std::string& key_types,
                                         std::size_t ranges) {
  std::istringstream lines(read_start(path));
  std::string line;
  int number = 0;
  const auto damage = [&](const char* how) {
    return JobError(path + ':' + std::to_string(number) + ": the range map is damaged: " + how);
  };
  const auto next_line = [&] {
    ++number;
    line.clear();
    std::getline(lines, line);
    if (line.ends_with('\r')) line.pop_back();
    if (number > 1 && line.empty()) throw damage("it is cut short");
    return line;
  };
  if (!next_line().starts_with(kMagic))
    throw JobError(path + " is not a dsxc range map; run the job that writes it with dsxc");
  if (line.substr(kMagic.size()) != "1")
    throw JobError(path + " has range map format " + quote_value(line.substr(kMagic.size())) +
                   ", which only a newer dsxc reads");
  if (next_line() != "keys " + key_types)
    throw JobError("the range map " + path + " has " + quote_value(line) + ", but the link has keys " +
                   key_types);
  std::vector<std::string> keys;
  while (next_line() != "end") {
    if (line.size() % 2 != 0 || line.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw damage("this is no key");
    keys.push_back(boost::algorithm::unhex(line));
    if (keys.size() > 1 && keys.back() < keys[keys.size() - 2]) throw damage("the keys are out of order");
  }
  if (!(lines >> std::ws).eof()) throw damage("it goes on after its end");
  std::vector<std::string> boundaries;
  for (std::size_t range = 1; range < ranges && !keys.empty(); ++range)
    boundaries.push_back(keys[range * keys.size() / ranges]);
  return boundaries;
}

std::unique_ptr<Operator> make_operator(Wiring wiring, const WriteRangeMapSpec& spec, Targets& targets) {
  return std::make_unique<WriteRangeMap>(std::move(wiring), spec, targets);
}

std::unique_ptr<Operator> make_operator(Wiring wiring, const FindRangeSpec& spec) {
  return std::make_unique<FindRange>(std::move(wiring), spec);
}

}  // namespace dsxc::io
