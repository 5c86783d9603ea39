// Names launches by their ids and by their kernels.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/capture/record/capture_options.h"
#include "engine/capture/replay/recording_of.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

Index find_launch(const Capture& capture, std::string_view text) {
  if (capture.launches.empty()) throw Error("the capture has no launch");
  if (const auto id = whole_number(text)) {
    if (*id == 0 || *id > capture.launches.size())
      throw Error(
          fmt::format("there is no launch {}: the capture's are 1 to {}", *id, capture.launches.size()));
    return static_cast<Index>(*id - 1);
  }
  const KernelChoice choice = parse_kernel_choice(text);
  std::set<std::string_view> names;
  std::uint64_t seen = 0;
  Index first = kNone;
  for (Index index = 0; index < capture.launches.size(); ++index) {
    const Launch& launch = capture.launches[index];
    if (*names.insert(capture.kernel(launch).name).first != choice.name) continue;
    first = std::min(first, index);
    if (++seen == choice.nth || (choice.nth == 0 && capture.snapshot(launch) != nullptr)) return index;
  }
  if (seen == 0)
    throw Error(
        fmt::format("no kernel called {} was launched; there are {}", choice.name, fmt::join(names, ", ")));
  if (choice.nth > 0)
    throw Error(fmt::format("{} was launched only {}", choice.name, format_count(seen, "time")));
  return first;
}

}  // namespace

LaunchRange find_launches(const Capture& capture, std::string_view text) {
  const std::size_t dots = text.find("..");
  const Index first = find_launch(capture, text.substr(0, dots));
  const Index last = dots == std::string_view::npos ? first : find_launch(capture, text.substr(dots + 2));
  if (last < first) throw Error(fmt::format("launch {} comes before launch {}", last + 1, first + 1));
  return {first, std::size_t{last} - first + 1};
}

std::string snapshot_choices(const Capture& capture, Index first, std::size_t count) {
  if (count > FileHeader().rules.size()) return "all";
  std::vector<std::string> choices;
  for (Index index = first; index < first + count; ++index) {
    const std::string& name = capture.kernel(capture.launches[index]).name;
    const auto nth = std::count_if(capture.launches.begin(), capture.launches.begin() + index + 1,
                                   [&](const Launch& launch) { return capture.kernel(launch).name == name; });
    choices.push_back(fmt::format("{}:{}", name, nth));
  }
  return fmt::format("{}", fmt::join(choices, " "));
}

}  // namespace clscope::capture
