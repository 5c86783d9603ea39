#include "engine/tune/tune_result.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/export/csv_export.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::array<std::string_view, 6> kStatusNames{"ok",      "wrong",   "build_failed",
                                                       "refused", "crashed", "timed_out"};

// A whole number is written as one, so that its column can be summed and sorted.
Value cell_of(const std::string& value) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  return error == std::errc() && end == value.data() + value.size() ? Value(Decimal{number}) : Value(value);
}

}  // namespace

std::string_view status_name(TrialStatus status) { return kStatusNames.at(static_cast<std::size_t>(status)); }

std::string TuneResult::label(const Trial& trial) const {
  std::vector<std::string> parts;
  for (const auto& [name, values] : space.tunables)
    parts.push_back(name + "=" + values.at(trial.configuration.at(parts.size())));
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string TuneResult::summary() const {
  std::string text =
      fmt::format("{} {} of {} in {}", stopped ? "Stopped after" : "Tried", format_count(trials.size()),
                  format_count(configurations, "configuration"), format_milliseconds(1000 * seconds));
  const auto good = std::ranges::count(trials, TrialStatus::Ok, &Trial::status);
  if (good < std::ssize(trials)) text += fmt::format("; {} failed", format_count(trials.size() - good));
  const Trial* winner = best_trial();
  if (winner == nullptr) return text + ". None is both right and free of faults.";
  const double own = winner->time.value().median_ms;
  text += fmt::format(". The best is {}, at {}: {:.2f} times as fast as the reference's {}. ", label(*winner),
                      format_milliseconds(own), reference.median_ms / std::max(own, 1e-6),
                      format_milliseconds(reference.median_ms));
  if (!checked) return text + "It has not passed Check: " + check_limits + ".";
  return text + (check_limits.empty() ? "It passes Check." : "It passes Check, but " + check_limits + ".");
}

std::string TuneResult::csv() const {
  Row header{std::string("trial")};
  for (const Tunable& tunable : space.tunables) header.emplace_back(tunable.name);
  for (const char* name : {"status", "kernel_ms", "min_ms", "max_ms", "launches", "message"})
    header.emplace_back(std::string(name));
  std::string text = csv_line(header);
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const Trial& trial = trials[index];
    Row row{Decimal{index + 1}};
    for (const Tunable& tunable : space.tunables)
      row.push_back(cell_of(tunable.values.at(trial.configuration.at(row.size() - 1))));
    row.emplace_back(std::string(status_name(trial.status)));
    if (const auto& time = trial.time; time && trial.status == TrialStatus::Ok) {
      for (const double figure : {time->median_ms, time->least_ms, time->most_ms})
        row.emplace_back(Decimal{std::llround(figure * 1e6), 6});
      row.emplace_back(Decimal{time->launches});
    }
    row.resize(header.size());
    if (!trial.message.empty()) row.back() = trial.message;
    text += csv_line(row);
  }
  return text;
}

}  // namespace clscope
