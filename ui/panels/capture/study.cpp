#include "ui/panels/capture/study.h"

#include <future>

#include "engine/job/stopwatch.h"

namespace clscope {

using capture::Item;

CaptureStudyPtr study_capture(const std::filesystem::path& path, const Progress& progress) {
  const Stopwatch stopwatch;
  auto study = std::make_shared<CaptureStudy>();
  study->capture = capture::read_capture(path, progress);
  const capture::Capture& capture = *study->capture;
  progress.report("Looking for findings");
  auto findings = std::async(std::launch::async, [&capture] { return capture::find_findings(capture); });
  study->lanes = capture::lanes_of(capture);
  study->memory = capture::memory_steps(capture);
  for (const capture::MemoryStep& step : study->memory)
    study->memory_peak = std::max(study->memory_peak, step.bytes);
  for (const std::string_view name : capture::kSheetNames)
    study->sheets[name] = capture::sheet_of(capture, name);
  std::map<std::string_view, int> colours;
  for (const capture::Kernel& kernel : capture.kernels)
    study->kernel_colours.push_back(
        colours.try_emplace(kernel.name, static_cast<int>(colours.size())).first->second);
  study->findings = findings.get();
  study->milliseconds = stopwatch.milliseconds();
  return study;
}

Pick pick_of(Item item) {
  if (item.index == capture::kNone || item.kind > Item::Kind::Transfer) return {};
  return {item.kind == Item::Kind::Call     ? Pick::Kind::Call
          : item.kind == Item::Kind::Launch ? Pick::Kind::Launch
                                            : Pick::Kind::Transfer,
          item.index};
}

Item item_of(const CaptureStudy& study, Pick pick) {
  const capture::Capture& capture = *study.capture;
  const auto on_device = [&](Item::Kind kind, const capture::Command& command) {
    return command.timed() ? Item{kind, pick.index} : Item{Item::Kind::Call, command.call};
  };
  switch (pick.kind) {
    case Pick::Kind::Call:
      return {Item::Kind::Call, pick.index};
    case Pick::Kind::Launch:
      return on_device(Item::Kind::Launch, capture.launches[pick.index]);
    case Pick::Kind::Transfer:
      return on_device(Item::Kind::Transfer, capture.transfers[pick.index]);
    case Pick::Kind::Build:
      return {Item::Kind::Call, capture.builds[pick.index].call};
    case Pick::Kind::Finding:
      return study.findings[pick.index].calls.empty()
                 ? Item{}
                 : Item{Item::Kind::Call, study.findings[pick.index].calls.front()};
    default:
      return {};
  }
}

bool is_in(const CaptureStudy& study, Pick pick) {
  const capture::Capture& capture = *study.capture;
  const std::array<std::size_t, 7> sizes{0,
                                         capture.calls.size(),
                                         capture.launches.size(),
                                         capture.transfers.size(),
                                         capture.builds.size(),
                                         capture.memories.size(),
                                         study.findings.size()};
  return pick.index < sizes.at(static_cast<std::size_t>(pick.kind));
}

}  // namespace clscope
