#include "runtime/base/log.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <nlohmann/json.hpp>
#include <utility>

namespace dsxc::base {

std::string with_code(std::string text, std::string_view code) {
  if (!code.empty()) text.append(" [").append(code).push_back(']');
  return text;
}

void Log::write(Level level, std::string_view text, std::string_view stats) {
  write({.job = job_, .level = level, .text = text, .stats = stats});
}

void Log::warn(Warning warning, std::string_view text) {
  write({job_, demotes(warning) ? Level::notice : Level::warning, text, code_of(warning)});
}

void Log::relay(const std::string& job, Level level, std::string_view text, std::string_view code) {
  write({.job = job, .level = level, .text = text, .code = code, .is_relayed = true});
}

void Log::write(const Message& message) {
  if (is_muted_) return;
  const std::scoped_lock lock(mutex_);
  const std::string shown = without_secrets(message.text);
  put((is_json_ ? json_line(message, shown) : text_line(message, shown)) + '\n', false);
  if (message.is_relayed) return;
  if (message.level == Level::warning) ++warnings_;
  if (listener_ && message.stats.empty()) listener_(message.level, with_code(shown, message.code));
}

std::string Log::text_line(const Message& message, const std::string& text) {
  static constexpr std::array kLabels = {"", ": notice: ", ": warning: ", ": error: "};
  std::string line =
      message.level == Level::output ? "" : message.job + kLabels[static_cast<std::size_t>(message.level)];
  // Data must not steer the terminal.
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    line += is_control ? ' ' : c;
  }
  return with_code(std::move(line), message.code);
}

std::string Log::json_line(const Message& message, const std::string& text) {
  using Json = nlohmann::ordered_json;
  static constexpr std::array kLevels = {"info", "notice", "warning", "error"};
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  Json entry = {{"time", fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(now.tv_sec), now.tv_nsec / 1'000'000)},
                {"level", kLevels[static_cast<std::size_t>(message.level)]},
                {"job", message.job},
                {"message", text}};
  if (!message.code.empty()) entry["code"] = message.code;
  if (message.is_relayed) entry["relayed"] = true;
  if (!message.stats.empty()) entry["stats"] = Json::parse(message.stats);
  return entry.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void Log::show_status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  put(std::string(text), !text.empty());
}

void Log::put(std::string line, bool is_status) {
  if (std::exchange(shows_status_, is_status)) line.insert(0, "\r\033[K");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void Log::hide(const std::string& secret) {
  const std::scoped_lock lock(mutex_);
  if (secret.empty() || std::ranges::count(secrets_, secret) > 0) return;
  // Longer ones first, or one that is part of another would leave the rest of that showing.
  secrets_.insert(std::ranges::upper_bound(secrets_, secret.size(), std::greater(), &std::string::size),
                  secret);
}

bool Log::has_secret(std::string_view text) const {
  return std::ranges::any_of(secrets_, [&](const std::string& secret) { return text.contains(secret); });
}

void Log::note_for_failure(const std::string& stage, std::string text) {
  const std::scoped_lock lock(mutex_);
  failure_notes_[stage] = std::move(text);
}

void Log::write_failure_notes() {
  std::unique_lock lock(mutex_);
  const std::map<std::string, std::string> notes = std::exchange(failure_notes_, {});
  lock.unlock();
  for (const auto& [stage, text] : notes) write(Level::notice, fmt::format("stage {}: {}", stage, text));
}

void Log::set_user_status(std::string_view status) {
  const std::scoped_lock lock(mutex_);
  user_status_ = without_secrets(status);
}

std::string Log::user_status() const {
  const std::scoped_lock lock(mutex_);
  return user_status_;
}

std::string Log::without_secrets(std::string_view text) const {
  constexpr std::string_view kMask = "********";
  std::string result(text);
  for (const std::string& secret : secrets_) {
    for (std::size_t at = result.find(secret); at != std::string::npos;
         at = result.find(secret, at + kMask.size())) {
      result.replace(at, secret.size(), kMask);
    }
  }
  return result;
}

}  // namespace dsxc::base
