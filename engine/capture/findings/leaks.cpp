// Objects that pile up without being released.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

struct ObjectKind {
  std::string_view in_name, noun, release;
};

ObjectKind kind_made_by(std::string_view function) {
  for (const ObjectKind& kind : std::initializer_list<ObjectKind>{{"Enqueue", "event", "clReleaseEvent"},
                                                                  {"Event", "event", "clReleaseEvent"},
                                                                  {"Queue", "queue", "clReleaseCommandQueue"},
                                                                  {"Context", "context", "clReleaseContext"},
                                                                  {"Program", "program", "clReleaseProgram"},
                                                                  {"Kernel", "kernel", "clReleaseKernel"},
                                                                  {"Sampler", "sampler", "clReleaseSampler"},
                                                                  {"SVM", "SVM allocation", "clSVMFree"},
                                                                  {"Image", "image", "clReleaseMemObject"}}) {
    if (function.find(kind.in_name) != std::string_view::npos) return kind;
  }
  return {"", "buffer", "clReleaseMemObject"};
}

enum class Effect : std::uint8_t { None, Makes, Retains, Releases };

// Buffers have records of their own, which also tell of releases during a pause.
Effect effect_of(std::string_view function) {
  if (function.ends_with("MemObject") && !function.starts_with("clEnqueue")) return Effect::None;
  if (function.starts_with("clRetain")) return Effect::Retains;
  if (function.starts_with("clRelease")) return Effect::Releases;
  const bool makes = function.starts_with("clCreate") || function.starts_with("clEnqueue") ||
                     is_one_of(function, {"clCloneKernel", "clLinkProgram"});
  return makes && !is_one_of(kind_made_by(function).release, {"clReleaseMemObject", "clSVMFree"})
             ? Effect::Makes
             : Effect::None;
}

// The calls whose objects were still alive at the end, or when a pause began.
std::vector<Index> unreleased_objects(const Capture& capture) {
  struct Alive {
    Index call;
    int references;
  };
  std::vector<Effect> effects;
  for (const Function& function : capture.functions) effects.push_back(effect_of(function.name));
  std::vector<std::unordered_map<Handle, Alive>> alive(capture.processes.size());
  auto gap = capture.gaps.begin();
  for (Index index = 0; index < capture.calls.size(); ++index) {
    const Call& call = capture.calls[index];
    for (; gap != capture.gaps.end() && gap->end < call.start; ++gap) alive.assign(alive.size(), {});
    const Effect effect = effects[call.function];
    if (effect == Effect::None || call.status != 0) continue;
    auto& own = alive[capture.threads[call.thread].process];
    if (effect == Effect::Makes) {
      if (const Handle made = Capture::details(call).made; made != 0) own[made] = {index, 1};
    } else if (const auto found = own.find(Capture::subject(call)); found != own.end()) {
      found->second.references += effect == Effect::Retains ? 1 : -1;
      if (found->second.references == 0) own.erase(found);
    }
  }
  std::vector<Index> calls;
  for (const auto& own : alive) {
    for (const auto& entry : own) calls.push_back(entry.second.call);
  }
  std::ranges::sort(calls);
  return calls;
}

// A program that did not get to its clean-up may have meant to release what it made in one go.
bool grew_with_the_work(const Capture& capture, const std::vector<Index>& calls) {
  std::size_t apart = 0;
  for (std::size_t index = 1; index < calls.size(); ++index) {
    const auto next = std::ranges::lower_bound(capture.launches, calls[index - 1], {}, &Launch::call);
    apart += next != capture.launches.end() && next->call < calls[index] ? 1 : 0;
  }
  return 2 * apart >= calls.size();
}

// Events of commands that have yet to be waited for are rightly held.
bool was_held_past_a_wait(const Capture& capture, const std::vector<Index>& calls) {
  const std::vector<bool> waits = functions_where(capture, [](std::string_view name) {
    return is_one_of(name, {"clFinish", "clWaitForEvents"});
  });
  return std::any_of(capture.calls.begin() + calls[kRepeated - 1], capture.calls.begin() + calls.back(),
                     [&](const Call& call) {
                       return waits[call.function] ||
                              (call.work == Work::Transfer && capture.transfers[call.index].blocking);
                     });
}

}  // namespace

void find_leaks(const Capture& capture, std::vector<Finding>& findings) {
  struct Pile {
    std::vector<Index> calls;
    std::uint64_t bytes = 0;
  };
  // By process, kind and place. One kernel object for each of many names is no pile.
  std::map<std::tuple<Index, std::string_view, Id, std::string_view>, Pile> piles;
  for (const Index index : unreleased_objects(capture)) {
    const Call& call = capture.calls[index];
    const Index process = capture.threads[call.thread].process;
    const HandleUse* use = capture.find_handle(process, Capture::details(call).made, call.start);
    const bool is_kernel = use != nullptr && use->kind == HandleUse::Kind::Kernel && use->since == call.start;
    piles[{process, kind_made_by(capture.name(call)).noun, 0,
           is_kernel ? std::string_view(capture.kernels[use->index].name) : ""}]
        .calls.push_back(index);
  }
  for (const Memory& memory : capture.memories) {
    const auto call = std::ranges::lower_bound(capture.calls, memory.facts.time, {}, &Call::start);
    if (memory.released != kUnknown || call == capture.calls.end() || call->start != memory.facts.time)
      continue;
    Pile& pile = piles[{memory.process, kind_made_by(capture.name(*call)).noun, memory.facts.stack, ""}];
    pile.calls.push_back(static_cast<Index>(call - capture.calls.begin()));
    pile.bytes += memory.facts.parent == 0 ? memory.facts.bytes : 0;
  }

  for (const auto& [key, pile] : piles) {
    if (pile.calls.size() < kRepeated) continue;
    const auto& [process, noun, stack, kernel] = key;
    const bool cleaned_up = capture.processes[process].exited && capture.recorded_to_the_end();
    if (!cleaned_up && (!grew_with_the_work(capture, pile.calls) ||
                        (noun == "event" && !was_held_past_a_wait(capture, pile.calls))))
      continue;
    const std::string& function = capture.name(capture.calls[pile.calls.front()]);
    Finding finding{
        "leak", "Objects pile up", true,
        fmt::format("{}{} from {}{} were never released{}.", format_count(pile.calls.size(), noun),
                    kernel.empty() ? "" : fmt::format(" named {}", kernel), function,
                    origin_text(capture, stack), pile.bytes == 0 ? "" : ", with " + format_bytes(pile.bytes)),
        fmt::format("Call {} once each is no longer needed, or {}.", kind_made_by(function).release,
                    noun == "event" ? "ask for no event" : "make one and use it again")};
    for (const Index index : pile.calls) {
      if (noun != "event")
        finding.cost_ns += static_cast<double>(capture.span(capture.calls[index]).length());
      finding.add_call(index);
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace clscope::capture
