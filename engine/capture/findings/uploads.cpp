// The same bytes uploaded again to a buffer that still holds them.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/parameters.h"
#include "engine/capture/views/wording.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

constexpr std::uint64_t kReadOnlyFlag = 1 << 2;

class UploadWatch {
 public:
  explicit UploadWatch(const Capture& capture) : capture_(capture) {}

  void see(const Launch& launch) {
    if (held_.empty()) return;
    const std::vector<record::Argument> values = Capture::arguments(launch).values;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Index memory =
          values[index].kind == ArgumentKind::Memory ? capture_.find_memory(values[index].memory) : kNone;
      if (memory != kNone && held_.contains(root_of(memory)) && may_write(launch, index, memory))
        held_.erase(root_of(memory));
    }
  }

  void see(const Transfer& transfer) {
    if (transfer.target == kNone) return;
    const record::Transfer facts = Capture::details(transfer);
    if (facts.sample == 0) {
      held_.erase(root_of(transfer.target));
      return;
    }
    // The recorder hashes all the bytes only once the sample has repeated.
    std::vector<Upload>& held = held_[root_of(transfer.target)];
    const auto same = std::ranges::find_if(held, [&](const Upload& upload) {
      return upload.place == facts.place && upload.target == transfer.target;
    });
    if (same == held.end()) {
      if (held.size() == kMostPlaces) held.erase(held.begin());
      held.push_back({transfer.target, facts.place, facts.sample, facts.contents});
      return;
    }
    if (same->sample == facts.sample && facts.contents != 0 &&
        (same->contents == 0 || same->contents == facts.contents)) {
      Repeats& own = repeats[transfer.target];
      ++own.count;
      own.bytes += transfer.bytes;
      own.finding.cost_ns += static_cast<double>(capture_.span(transfer).length());
      own.finding.add_call(transfer.call);
    }
    same->sample = facts.sample;
    same->contents = facts.contents;
  }

  struct Repeats {
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    Finding finding{"unchanged_upload", "The same bytes are uploaded again"};
  };
  std::map<Index, Repeats> repeats;

 private:
  static constexpr std::size_t kMostPlaces = 8;
  struct Upload {
    Index target;
    std::uint64_t place, sample, contents;
  };

  Index root_of(Index memory) const {
    while (capture_.memories[memory].parent != kNone) memory = capture_.memories[memory].parent;
    return memory;
  }

  // Uploading the same bytes over a kernel's results is no waste. A parameter counts as read only if it is
  // declared so, or if the kernel's snapshot shows its buffer unchanged.
  bool may_write(const Launch& launch, std::size_t index, Index memory) {
    if ((capture_.memories[memory].facts.flags & kReadOnlyFlag) != 0) return false;
    const Kernel& kernel = capture_.kernel(launch);
    const Digest program = kernel.build == kNone ? Digest{} : capture_.builds[kernel.build].facts.program;
    const auto [place, is_new] = read_only_.try_emplace({program, kernel.name});
    if (is_new) place->second = read_only_parameters(launch);
    return index >= place->second.size() || !place->second[index];
  }

  std::vector<bool> read_only_parameters(const Launch& launch) const {
    const Kernel& kernel = capture_.kernel(launch);
    const auto kept = std::ranges::find_if(capture_.launches, [&](const Launch& other) {
      return capture_.snapshot(other) != nullptr && capture_.snapshot(other)->after &&
             capture_.kernel(other).build == kernel.build && capture_.kernel(other).name == kernel.name;
    });
    const std::vector<Parameter> parameters = parameters_of(capture_, launch);
    std::vector<bool> read_only;
    for (const record::Argument& argument :
         Capture::arguments(kept == capture_.launches.end() ? launch : *kept).values) {
      const auto contents = [&](const std::vector<SnapshotPart>& parts) {
        const auto part = std::ranges::find(parts, argument.memory, &SnapshotPart::memory);
        return part == parts.end() ? Digest{} : part->contents;
      };
      const bool unchanged =
          kept != capture_.launches.end() &&
          contents(*capture_.snapshot(*kept)->before) == contents(*capture_.snapshot(*kept)->after);
      read_only.push_back(unchanged ||
                          (read_only.size() < parameters.size() && parameters[read_only.size()].read_only));
    }
    return read_only;
  }

  const Capture& capture_;
  std::map<Index, std::vector<Upload>> held_;  // by the buffer that owns the storage
  std::map<std::pair<Digest, std::string>, std::vector<bool>> read_only_;
};

}  // namespace

void find_unchanged_uploads(const Capture& capture, std::vector<Finding>& findings) {
  const auto repeats = [](const Transfer& transfer) {
    return transfer.kind == TransferKind::Write && Capture::details(transfer).contents != 0;
  };
  if (static_cast<std::size_t>(std::ranges::count_if(capture.transfers, repeats)) + 1 < kRepeated) return;
  UploadWatch watch(capture);
  for (const Call& call : capture.calls) {
    if (call.work == Work::Launch) watch.see(capture.launches[call.index]);
    if (call.work == Work::Transfer) watch.see(capture.transfers[call.index]);
  }
  for (auto& [memory, own] : watch.repeats) {
    if (own.count + 1 < kRepeated) continue;
    const record::Memory& facts = capture.memories[memory].facts;
    const std::string origin = origin_text(capture, facts.stack);
    own.finding.message =
        fmt::format("{} of {} in all brought bytes that were already in {} {}{}.",
                    format_count(own.count, "upload"), format_bytes(own.bytes), kind_name(facts.kind),
                    memory + 1, origin.empty() ? "" : ", which was created" + origin);
    own.finding.advice = "Upload it once, and again only when it changes.";
    findings.push_back(std::move(own.finding));
  }
}

}  // namespace clscope::capture
