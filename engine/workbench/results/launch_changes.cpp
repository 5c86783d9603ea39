#include "engine/workbench/results/launch_changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kMostLines = 200;

void add_value(LaunchChanges& changes, const std::string& subject, const std::string& before,
               const std::string& after) {
  if (before == after) return;
  const auto shown = [](const std::string& text) { return text.empty() ? "(none)" : text.substr(0, 200); };
  changes.subjects.push_back(subject);
  changes.lines.push_back(fmt::format("{}: {} → {}", subject, shown(before), shown(after)));
}

template <class Add>
void for_each_name(const Texts& before, const Texts& after, Add add) {
  Texts all = before;
  all.insert(after.begin(), after.end());
  for (const auto& [name, unused] : all)
    add(name, before.contains(name) ? before.at(name) : "", after.contains(name) ? after.at(name) : "");
}

// Between the first and the last line that differ, those that only one side has; all where they only moved.
void add_source(LaunchChanges& changes, const std::string& name, const std::string& before,
                const std::string& after) {
  if (before == after) return;
  std::vector<std::string_view> old_lines = split_at(before, "\n");
  std::vector<std::string_view> new_lines = split_at(after, "\n");
  const auto same = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  for (auto* lines : {&old_lines, &new_lines}) lines->erase(lines->begin(), lines->begin() + same);
  while (!old_lines.empty() && !new_lines.empty() && old_lines.back() == new_lines.back()) {
    old_lines.pop_back();
    new_lines.pop_back();
  }
  changes.subjects.push_back(fmt::format("{} line {}", name, same + 1));
  changes.lines.push_back(changes.subjects.back() + ":");
  const std::multiset old_set(old_lines.begin(), old_lines.end());
  const std::multiset new_set(new_lines.begin(), new_lines.end());
  for (const auto& [sign, lines] : {std::pair("- ", &old_lines), std::pair("+ ", &new_lines)}) {
    for (const std::string_view line : *lines) {
      if (changes.lines.size() < kMostLines &&
          (old_set == new_set || old_set.count(line) != new_set.count(line)))
        changes.lines.push_back(sign + std::string(trimmed(line)));
    }
  }
}

Texts sources_of(const Launch& launch) {
  Texts sources;
  for (const ProgramCode& program : launch.programs) {
    if (program.form == ProgramForm::Source) sources[program.main.routine] += program.main.source;
    for (const SourceUnit& unit : program.others) sources[unit.name] += unit.source;
    sources.insert(program.headers.begin(), program.headers.end());
  }
  return sources;
}

Texts values_of(const Launch& launch) {
  Texts values;
  for (const ProgramCode& program : launch.programs) values["options"] += program.main.options;
  for (const auto& [name, fill] : launch.buffers) values["buffer " + name] = fill;
  for (std::size_t index = 0; index < launch.steps.size(); ++index) {
    const LaunchStep& step = launch.steps[index];
    const std::string suffix = index == 0 ? "" : fmt::format(" of step {}", index + 1);
    Texts own = step.arguments;
    own.insert({{"kernel", step.kernel},
                {"global size", step.global},
                {"local size", step.local},
                {"the offset", step.offset}});
    for (const auto& [name, text] : own) values[name + suffix] = text;
  }
  return values;
}

}  // namespace

LaunchChanges changes_between(const Launch& before, const Launch& after) {
  LaunchChanges changes;
  for_each_name(sources_of(before), sources_of(after),
                [&](const auto&... texts) { add_source(changes, texts...); });
  for_each_name(values_of(before), values_of(after),
                [&](const auto&... texts) { add_value(changes, texts...); });
  return changes;
}

}  // namespace clscope
