#include "app/cli/tune_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

constexpr std::size_t kShownOfAStatus = 20;

Extent group_of(const std::string& value) { return parse_extent(value, "local size"); }

void write_trial(JsonWriter& json, const TuneResult& result, const Trial& trial) {
  json.begin_object().key("parameters").begin_object();
  for (const auto& [name, value] : values_of(result.space, trial.configuration)) {
    const bool negative = value.starts_with('-');
    const auto number = whole_number(value.substr(negative ? 1 : 0));
    if (name == kLocalSizeName) {
      json.field(name, group_of(value));
    } else if (number && value.substr(negative ? 1 : 0) == std::to_string(*number)) {
      json.key(name).raw(value);
    } else {
      json.field(name, value);
    }
  }
  json.end_object().field("status", status_name(trial.status));
  if (trial.status == TrialStatus::Ok) {
    const Timing& time = trial.time.value();
    json.field("kernel_ms", time.median_ms).field("min_ms", time.least_ms).field("max_ms", time.most_ms);
    json.field("launches", time.launches).field("finalist", trial.finalist);
  } else {
    json.key("kernel_ms").null().field("message", trial.message);
  }
  json.end_object();
}

// The order of trying is the search's business.
void sort_trials(TuneResult& result, const auto& key) {
  const auto best = result.best ? std::optional(result.best_trial()->configuration) : std::nullopt;
  std::ranges::stable_sort(result.trials, {}, key);
  if (best)
    result.best = std::ranges::find(result.trials, *best, &Trial::configuration) - result.trials.begin();
}

std::string trials_table(const TuneResult& result) {
  std::vector<TextColumn> columns;
  for (const Tunable& tunable : result.space.tunables) columns.push_back({tunable.name, true});
  columns.insert(columns.end(), {{"median", true}, {"least", true}, {"most", true}, {"note"}});
  std::vector<std::vector<std::string>> rows;
  std::map<TrialStatus, std::size_t> seen;
  for (const Trial& trial : result.trials) {
    if (++seen[trial.status] > kShownOfAStatus && result.space.tunables.size() > 1) continue;
    std::vector<std::string>& row = rows.emplace_back();
    for (const Tunable& tunable : result.space.tunables)
      row.push_back(tunable.values.at(trial.configuration.at(row.size())));
    for (const auto figure : {&Timing::median_ms, &Timing::least_ms, &Timing::most_ms})
      row.push_back(trial.time ? format_milliseconds(*trial.time.*figure) : "");
    row.push_back(&trial == result.best_trial() ? "fastest"
                  : trial.status == TrialStatus::Ok
                      ? ""
                      : fmt::format("{}: {}", status_name(trial.status), trial.message));
  }
  const std::size_t left_out = result.trials.size() - rows.size();
  return text_table(columns, std::move(rows)) +
         (left_out == 0
              ? ""
              : fmt::format("and {} more, which --json and --table give\n", format_count(left_out)));
}

}  // namespace

void print_tuning(TuneResult result, bool json) {
  for (const std::string& warning : result.warnings) warn(warning);
  if (!json) {
    sort_trials(result, &Trial::rank);
    print(trials_table(result));
    print(printable(fmt::format("{} on {}\n{}\n", result.kernel, result.device, result.summary())));
    return;
  }
  if (result.best && !result.checked) warn("the best has not passed Check: " + result.check_limits);
  sort_trials(result, &Trial::configuration);
  JsonWriter writer;
  writer.begin_object().field("device", result.device).field("kernel", result.kernel).key("best");
  if (const Trial* best = result.best_trial()) {
    write_trial(writer, result, *best);
  } else {
    writer.null();
  }
  writer.field("reference_ms", result.reference.median_ms).field("configurations", result.configurations);
  writer.field("checked", result.checked);
  writer.field("check_limits",
               result.check_limits.empty() ? std::nullopt : std::optional(result.check_limits));
  writer.field("stopped", result.stopped).field("seconds", result.seconds).key("trials").begin_array();
  for (const Trial& trial : result.trials) write_trial(writer, result, trial);
  writer.end_array().end_object().print();
}

void print_sweep(TuneResult result, bool json) {
  for (const std::string& warning : result.warnings) warn(warning);
  sort_trials(result, &Trial::configuration);
  if (!json) {
    print(trials_table(result));
    print(printable(fmt::format("{} of {} legal sizes of {} on {}\n", result.trials.size(),
                                result.configurations, result.kernel, result.device)));
    if (!result.best) warn("no size runs without a fault and with the launch's own outputs");
    return;
  }
  const auto local = [&](const Trial& trial) {
    return group_of(result.space.tunables.front().values.at(trial.configuration.front()));
  };
  JsonWriter writer;
  writer.begin_object().field("device", result.device).field("kernel", result.kernel);
  writer.field("legal_sizes", result.configurations);
  writer.field("fastest", result.best ? std::optional(local(*result.best_trial())) : std::nullopt);
  writer.key("sweep").begin_array();
  for (const Trial& trial : result.trials) {
    writer.begin_object().field("local", local(trial));
    if (const auto& time = trial.time) {
      writer.field("median_ms", time->median_ms).field("least_ms", time->least_ms);
      writer.field("most_ms", time->most_ms).field("other_outputs", trial.status != TrialStatus::Ok);
    } else {
      writer.field("failure", trial.message);
    }
    writer.end_object();
  }
  writer.end_array().end_object().print();
}

}  // namespace clscope::cli
