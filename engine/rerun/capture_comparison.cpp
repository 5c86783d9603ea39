#include "engine/rerun/capture_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/views/parameters.h"
#include "engine/text/pieces.h"
#include "engine/workbench/results/comparison.h"

namespace clscope::capture {
namespace {

// The launches of each name that have both snapshots, by their place among that name's launches.
using Kept = std::map<std::string, std::map<std::uint64_t, Index>>;

Kept kept_launches(const Capture& capture) {
  Kept kept;
  std::map<std::string_view, std::uint64_t> counts;
  for (const Launch& launch : capture.launches) {
    const std::string& name = capture.kernel(launch).name;
    const std::uint64_t place = counts[name]++;
    if (const Snapshot* snapshot = capture.snapshot(launch); snapshot != nullptr && snapshot->after)
      kept[name][place] = static_cast<Index>(&launch - capture.launches.data());
  }
  return kept;
}

// One launch's buffers, by the first argument that takes each.
class Side {
 public:
  Side(const Capture& capture, Index index)
      : capture_(capture), launch_(capture.launches[index]), values_(Capture::arguments(launch_).values) {}

  std::size_t count() const { return values_.size(); }
  Digest before(std::size_t argument) const { return digest(*capture_.snapshot(launch_)->before, argument); }
  Digest after(std::size_t argument) const { return digest(*capture_.snapshot(launch_)->after, argument); }
  std::string bytes(const Digest& digest) const { return capture_.blob(digest); }

  Parameter parameter(std::size_t argument) const {
    const std::vector<Parameter> parameters = parameters_of(capture_, launch_);
    return argument < parameters.size() ? parameters[argument]
                                        : Parameter{fmt::format("argument {}", argument)};
  }

  // Of its numbers; nothing where only the compiler would know.
  std::optional<ClType> type(std::size_t argument) const {
    const Index memory = capture_.find_memory(values_[argument].memory);
    if (memory != kNone && capture_.memories[memory].facts.kind == MemoryKind::Image) {
      const ImageShape& image = capture_.memories[memory].facts.image;
      return ImageFormat{image.order, image.channel_type}.pixel_type();
    }
    const std::string declared = parameter(argument).type;
    for (const std::string_view word : split_at(declared, " *")) {
      if (auto named = cl_type_named(word)) return named;
    }
    return std::nullopt;
  }

 private:
  Digest digest(const std::vector<SnapshotPart>& parts, std::size_t argument) const {
    const auto part = std::ranges::find(parts, values_[argument].memory, &SnapshotPart::memory);
    return part == parts.end() ? Digest{} : part->contents;
  }

  const Capture& capture_;
  const capture::Launch& launch_;
  std::vector<record::Argument> values_;
};

// Empty where they agree. What neither launch wrote may never have been initialised, and is left out of an
// output.
std::string difference_in(const Side& own, const Side& other, std::size_t argument, bool is_output) {
  if (own.after(argument) == other.after(argument)) return {};
  const std::string ours = own.bytes(own.after(argument));
  std::string theirs = other.bytes(other.after(argument));
  const std::string name = own.parameter(argument).name;
  const std::string our_start = own.bytes(own.before(argument)),
                    their_start = other.bytes(other.before(argument));
  if (ours.size() != theirs.size() || our_start.size() != ours.size() || their_start.size() != ours.size())
    return name + " has another size";
  ClType type = own.type(argument).value_or(other.type(argument).value_or(ClType{}));
  if (ours.size() % type.bytes() != 0) type = {};
  const std::size_t step = scalar_bytes(type.scalar);
  for (std::size_t at = 0; is_output && at < ours.size(); at += step) {
    if (ours.compare(at, step, our_start, at, step) == 0 &&
        theirs.compare(at, step, their_start, at, step) == 0)
      theirs.replace(at, step, ours, at, step);
  }
  const Comparison comparison =
      compare_with({{name, {type, SharedBytes(ours)}, true}}, {{0, {type, SharedBytes(theirs)}}},
                   std::nullopt, "the other capture");
  const std::string summary = comparison.matches() ? "" : comparison.arrays.at(0).summary();
  return summary.substr(0, summary.find('\n'));
}

void compare_outputs(const Capture& own, Index own_launch, const Capture& other, Index other_launch,
                     KernelChange& change) try {
  const Side ours(own, own_launch), theirs(other, other_launch);
  if (ours.count() != theirs.count()) throw Error("it has other parameters");
  std::string in_inputs, in_outputs;
  for (std::size_t argument = 0; argument < ours.count(); ++argument) {
    const bool is_output =
        ours.before(argument) != ours.after(argument) || theirs.before(argument) != theirs.after(argument);
    std::string& first = is_output ? in_outputs : in_inputs;
    if (first.empty()) first = difference_in(ours, theirs, argument, is_output);
  }
  if (!in_outputs.empty() && !in_inputs.empty()) throw Error("its inputs differ too (" + in_inputs + ")");
  change.outputs = in_outputs.empty() ? Outputs::Same : Outputs::Different;
  change.difference = in_outputs.empty() ? "" : fmt::format("in launch {}, {}", own_launch + 1, in_outputs);
} catch (const Error& error) {
  if (change.outputs == Outputs::NotCompared) change.difference = error.what();
}

}  // namespace

std::optional<double> KernelChange::speed_up() const {
  if (own.mean_ms().value_or(0) <= 0 || !other.mean_ms()) return std::nullopt;
  return *other.mean_ms() / *own.mean_ms();
}

std::string KernelChange::outputs_text() const {
  const std::string verdict = outputs == Outputs::Same        ? "same"
                              : outputs == Outputs::Different ? "different"
                                                              : "not compared";
  return difference.empty() ? verdict : verdict + ": " + difference;
}

std::vector<KernelChange> compare_captures(const Capture& own, const Capture& other) {
  std::vector<KernelChange> changes;
  for (const KernelTotal& total : kernel_totals(own)) changes.push_back({total, {total.name}});
  for (const KernelTotal& total : kernel_totals(other)) {
    const auto found =
        std::ranges::find(changes, total.name, [](const KernelChange& change) { return change.own.name; });
    (found == changes.end() ? changes.emplace_back(KernelChange{{total.name}}) : *found).other = total;
  }
  Kept ours = kept_launches(own), theirs = kept_launches(other);
  for (KernelChange& change : changes) {
    change.difference = "no launch has a snapshot in both";
    for (const auto& [place, launch] : ours[change.own.name]) {
      if (const auto found = theirs[change.own.name].find(place);
          found != theirs[change.own.name].end() && change.outputs != Outputs::Different)
        compare_outputs(own, launch, other, found->second, change);
    }
  }
  return changes;
}

}  // namespace clscope::capture
