// The same program built again and again.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"

namespace clscope::capture {

void find_rebuilds(const Capture& capture, std::vector<Finding>& findings) {
  using Key = std::tuple<Index, Index, std::string, std::vector<Digest>, std::string>;
  std::map<Key, std::vector<Index>> groups;
  for (Index index = 0; index < capture.builds.size(); ++index) {
    const Build& build = capture.builds[index];
    if (build.status != 0 || build.duration == kUnknown || !build.facts.program) continue;
    std::vector<Digest> texts{build.facts.program};
    for (const Header& header : build.facts.headers) texts.push_back(header.text);
    std::string constants;
    for (const Constant& constant : build.facts.constants)
      constants += std::to_string(constant.id) + constant.bytes;
    groups[{build.process, build.device, build.facts.options, texts, constants}].push_back(index);
  }
  for (const auto& [key, builds] : groups) {
    if (builds.size() < kRepeatedBuilds) continue;
    const auto kernel = std::ranges::find_if(capture.kernels, [&builds = builds](const Kernel& made) {
      return std::ranges::binary_search(builds, made.build);
    });
    Finding finding{
        "rebuilt_program", "The same program is built again", false,
        fmt::format("The program {} was built {} times with the same source and options{}.",
                    kernel == capture.kernels.end() ? fmt::format("of build {}", builds.front() + 1)
                                                    : "with " + kernel->name,
                    builds.size(), origin_text(capture, capture.builds[builds.back()].facts.stack)),
        "Build it once, and keep the cl_program and its kernels."};
    finding.build = builds.front();
    for (const Index index : builds) {
      if (index != builds.front()) finding.cost_ns += static_cast<double>(capture.builds[index].duration);
      finding.add_call(capture.builds[index].call);
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace clscope::capture
