#include "engine/capture/replay/recording_of.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/replay/storage.h"
#include "engine/capture/views/parameters.h"

namespace clscope::capture {
namespace {

constexpr std::size_t kMostSteps = 1000;

WorkSizes sizes_of(const Launch& launch) {
  const record::Launch facts = Capture::details(launch);
  const auto extent = [&](const Sizes& sizes) {
    return sizes == Sizes{} ? Extent()
                            : Extent(sizes.begin(), sizes.begin() + std::min(facts.dimensions, 3U));
  };
  return {extent(facts.global), extent(facts.local), extent(facts.offset)};
}

SamplerArgument sampler_of(std::string_view bytes) {
  constexpr std::uint32_t kAddressNone = 0x1130, kFilterLinear = 0x1141;
  std::array<std::uint32_t, 3> settings{};
  bytes.copy(reinterpret_cast<char*>(settings.data()), sizeof settings);
  return {static_cast<Addressing>(std::min(settings[1] - kAddressNone, 4U)), settings[2] == kFilterLinear,
          settings[0] != 0};
}

class Replay {
 public:
  Replay(const Capture& capture, Index first, std::size_t count)
      : capture_(capture), first_(first), count_(count), current_(first) {}

  Recording make() try {
    std::vector<MemoryView> views;
    for (current_ = first_; current_ < first_ + count_; ++current_) {
      for (const record::Argument& argument : Capture::arguments(capture_.launches[current_]).values) {
        if (argument.kind == ArgumentKind::Memory) views.push_back(view_of(capture_, argument));
      }
    }
    StoragePlan storage(capture_, std::move(views));
    for (Index index = capture_.launches[first_].call; index <= capture_.launches[first_ + count_ - 1].call;
         ++index) {
      const Call& call = capture_.calls[index];
      if (call.work == Work::Transfer && capture_.transfers[call.index].target != kNone)
        storage.overwrite(capture_.transfers[call.index].target);
      if (call.work == Work::Launch) add_step(current_ = call.index, storage);
    }
    current_ = first_;
    storage.fill(recording_);
    return std::move(recording_);
  } catch (const NoSnapshot&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("{} cannot be replayed: {}", subject(), error.what()));
  }

 private:
  std::string subject() const {
    return fmt::format("launch {} ({})", current_ + 1, capture_.kernel(capture_.launches[current_]).name);
  }

  void add_step(Index index, StoragePlan& storage) {
    const Launch& launch = capture_.launches[index];
    const Kernel& kernel = capture_.kernel(launch);
    const record::Arguments arguments = Capture::arguments(launch);
    if (kernel.build == kNone || launch.arguments == nullptr)
      throw Error("its program or its arguments were not recorded");
    if (arguments.reaches_further)
      throw Error("it reaches SVM through pointers that are stored in other SVM");
    const auto [program, is_new] = programs_.try_emplace(kernel.build, recording_.programs.size());
    if (is_new) recording_.programs.push_back(code_of(capture_, kernel.build));
    RecordedStep& step =
        recording_.steps.emplace_back(RecordedStep{program->second, kernel.name, sizes_of(launch)});
    const std::vector<Parameter> parameters = parameters_of(capture_, launch);
    for (const record::Argument& argument : arguments.values)
      step.arguments.push_back(
          argument_of(argument, parameters.empty() ? "" : parameters[step.arguments.size()].type, storage));
    if (count_ > 1) return;
    const record::Device* device = capture_.device(launch);
    recording_.origin = {kernel.name, digest_text(capture_.builds[kernel.build].facts.identity), step.sizes,
                         device == nullptr ? "" : device->name};
  }

  Argument argument_of(const record::Argument& argument, std::string_view type, StoragePlan& storage) const {
    const bool is_buffer =
        type.ends_with('*') && (type.find("global") != type.npos || type.find("constant") != type.npos);
    switch (argument.kind) {
      case ArgumentKind::Bytes:
        if (is_buffer && argument.bytes.find_first_not_of('\0') != std::string::npos)
          throw Error("it takes a buffer that was not recorded");
        return is_buffer ? Argument(BufferArgument{}) : ValueArgument{argument.bytes};
      case ArgumentKind::NoValue:
        return is_buffer ? Argument(BufferArgument{}) : LocalArgument{argument.number};
      case ArgumentKind::Sampler:
        return sampler_of(argument.bytes);
      case ArgumentKind::Memory:
        if (const auto buffer = storage.use(view_of(capture_, argument), current_))
          return BufferArgument{buffer};
        refuse_without_snapshot();
      case ArgumentKind::Pointer:
        throw Error("it takes a pointer into the program's own memory, whose extent is not known");
      case ArgumentKind::Unset:
        break;
    }
    throw Error("an argument was set through an extension, such as Intel's USM");
  }

  [[noreturn]] void refuse_without_snapshot() const {
    const Index tried = capture_.launches[current_].snapshot;
    throw NoSnapshot(fmt::format("{} has no snapshot{}", subject(),
                                 tried == kNone ? "" : ", as " + capture_.snapshots[tried].failure));
  }

  const Capture& capture_;
  Index first_;
  std::size_t count_;
  Index current_;
  Recording recording_;
  std::map<Index, std::size_t> programs_;  // by build
};

}  // namespace

Recording recording_of(const Capture& capture, Index first, std::size_t count) {
  if (count > kMostSteps)
    throw Error(fmt::format("a pipeline has at most {} steps, and these are {} launches", kMostSteps, count));
  return Replay(capture, first, count).make();
}

}  // namespace clscope::capture
