#include "engine/capture/record/capture_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/capture/format/functions.h"
#include "engine/job/error.h"

namespace clscope::capture {

KernelChoice parse_kernel_choice(std::string_view text) {
  const std::size_t colon = text.find(':');
  KernelChoice choice{std::string(text.substr(0, colon))};
  bool valid = !choice.name.empty();
  if (colon != std::string_view::npos) {
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), choice.nth);
    valid = valid && error == std::errc() && end == text.data() + text.size() && choice.nth > 0;
  }
  if (!valid) throw Error(fmt::format("\"{}\" is not a kernel's NAME, or NAME:K with K from 1", text));
  return choice;
}

FileHeader header_for(const CaptureOptions& options) {
  constexpr std::uint64_t kLeastSize = 32 << 10;
  if (options.max_size < kLeastSize) throw Error("a capture needs a size of at least 32 KiB");
  FileHeader header{.from = options.from,
                    .until = options.until,
                    .size_limit = options.max_size,
                    .snapshots = options.snapshots.empty() ? Snapshots::First : Snapshots::None,
                    .device_times = options.device_times,
                    .caches_builds = options.caches_builds,
                    .replaces_kernels = options.replaces_kernels,
                    .last_id = static_cast<unsigned>(FunctionId::End),
                    .snapshot_bytes_left =
                        static_cast<std::int64_t>(std::min(options.snapshot_budget, options.max_size / 2))};
  std::ranges::copy(kFileMagic, header.magic.begin());
  for (const std::string& text : options.snapshots) {
    if (text == "first" || text == "all") {
      header.snapshots = std::max(header.snapshots, text == "all" ? Snapshots::All : Snapshots::First);
    } else if (text != "none") {
      const KernelChoice choice = parse_kernel_choice(text);
      if (header.rule_count == header.rules.size())
        throw Error(
            fmt::format("at most {} launches can be chosen by name for a snapshot", header.rules.size()));
      SnapshotRule& rule = header.rules[header.rule_count++];
      if (choice.name.size() >= rule.kernel.size())
        throw Error(
            fmt::format("a kernel's name for a snapshot has at most {} bytes", rule.kernel.size() - 1));
      std::ranges::copy(choice.name, rule.kernel.begin());
      rule.nth = choice.nth;
    }
  }
  return header;
}

}  // namespace clscope::capture
