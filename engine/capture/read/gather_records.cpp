#include <algorithm>
#include <sstream>

#include "engine/capture/read/chunk_file.h"
#include "engine/capture/read/each_record.h"
#include "engine/capture/read/gathered.h"

namespace clscope::capture {
namespace {

constexpr std::size_t kMostFunctions = 60'000;

class Gatherer {
 public:
  explicit Gatherer(Gathered& gathered) : all_(gathered), capture_(gathered.capture) {
    capture_.functions.push_back({"(unknown function)"});
  }

  void read(const ChunkHeader& header, std::string_view bytes) {
    process_ = add_once(process_ids_, header.process, capture_.processes, {});
    thread_ =
        add_once(thread_ids_, {header.process, header.thread}, capture_.threads, {process_, header.thread});
    states_.resize(capture_.threads.size());
    clock_ = 0;
    all_.damaged |= !each_record(bytes, [this](auto& record, const char* start) { take(record, start); });
    states_[thread_].open_function = header.open_function;
    states_[thread_].open_since = header.open_since;
  }

  // A launch whose call never returned is in flight, and may be what crashed.
  void add_open_calls() {
    for (thread_ = 0; thread_ < states_.size(); ++thread_) {
      const ThreadState& state = states_[thread_];
      if (state.open_function == 0) continue;
      Call& call = capture_.calls.emplace_back(Call{.start = sane(state.open_since),
                                                    .thread = thread_,
                                                    .function = function_index(state.open_function)});
      if (!state.unclaimed.empty()) claim(call, state.unclaimed.back().id);
    }
  }

 private:
  // A command's or a build's record comes before that of its call, on the same thread.
  struct Unclaimed {
    Id id;
    Work work;
    Index index;
  };
  struct ThreadState {
    std::vector<Unclaimed> unclaimed;
    Id open_function = 0;
    Time open_since = 0;
  };

  template <class Key, class T>
  static Index add_once(std::map<Key, Index>& ids, const std::type_identity_t<Key>& key,
                        std::vector<T>& items, std::type_identity_t<T> item) {
    const auto [place, is_new] = ids.try_emplace(key, static_cast<Index>(items.size()));
    if (is_new) items.push_back(std::move(item));
    return place->second;
  }

  // An extension's name may come later in the file than a call of it.
  std::uint16_t function_index(Id id) {
    if (id < near_functions_.size() && near_functions_[id] != 0) return near_functions_[id];
    if (capture_.functions.size() >= kMostFunctions && !function_ids_.contains(id)) return 0;
    const auto index = static_cast<std::uint16_t>(
        add_once(function_ids_, id, capture_.functions, capture_.functions.front()));
    if (id < near_functions_.size()) near_functions_[id] = index;
    return index;
  }

  void expect_call(Id id, Work work, std::size_t index) {
    constexpr std::size_t kDeepest = 16;  // builds during a pause have no call
    std::vector<Unclaimed>& unclaimed = states_[thread_].unclaimed;
    if (unclaimed.size() == kDeepest) unclaimed.erase(unclaimed.begin());
    unclaimed.push_back({id, work, static_cast<Index>(index)});
  }

  void claim(Call& call, Id id) {
    std::vector<Unclaimed>& unclaimed = states_[thread_].unclaimed;
    // Of a launch that was tried with a replacement and then without, the later record counts.
    const auto found = std::ranges::find(unclaimed.rbegin(), unclaimed.rend(), id, &Unclaimed::id);
    if (found == unclaimed.rend()) return;
    if (call.status == 0 || found->work == Work::Build) {
      call.work = found->work;
      call.index = found->index;
    }
    std::erase_if(unclaimed, [id](const Unclaimed& other) { return other.id == id; });
  }

  void take(const record::Call& r, const char* start) {
    clock_ = sane(clock_ + std::clamp(r.after_previous, -kLongestTime, kLongestTime));
    Call& call = capture_.calls.emplace_back(
        Call{clock_, sane(r.duration), start, r.status, thread_, kNone, function_index(r.function)});
    if (r.command != 0) claim(call, r.command);
  }
  void take(const record::Launch& r, const char* start) {
    expect_call(r.id, Work::Launch, capture_.launches.size());
    capture_.launches.emplace_back().record = start;
    all_.launch_ids.push_back({r.id, r.queue, r.kernel, r.arguments});
  }
  void take(const record::Transfer& r, const char* start) {
    if (r.kind != TransferKind::Snapshot) expect_call(r.id, Work::Transfer, capture_.transfers.size());
    capture_.transfers.push_back({{.record = start}, r.bytes, kNone, kNone, r.kind, r.blocking});
    all_.transfer_ids.push_back({r.id, r.queue, r.source, r.target});
  }
  void take(record::Build& r, const char* /*start*/) {
    r.time = sane(r.time);
    expect_call(r.id, Work::Build, capture_.builds.size());
    capture_.builds.push_back({std::move(r), process_});
  }
  void take(record::Function& r, const char* /*start*/) {
    const std::uint16_t index = function_index(r.id);
    if (index == 0) return;
    Function& function = capture_.functions[index] = {std::move(r.name)};
    std::istringstream names(r.parameters);
    for (std::string name; names >> name;) function.parameters.push_back(name);
  }
  void take(record::Run& r, const char* /*start*/) {
    capture_.command = std::move(r.command);
    capture_.folder = std::move(r.folder);
  }
  void take(record::Process& r, const char* /*start*/) {
    capture_.processes[process_].system_id = r.system_id;
    capture_.processes[process_].name = std::move(r.name);
  }
  void take(record::Memory& r, const char* /*start*/) {
    r.time = sane(r.time);
    capture_.memories.push_back({r, process_});
  }
  void take(const record::Overhead& r, const char* /*start*/) {
    capture_.threads[thread_].overhead.push_back({sane(r.time), sane(r.time) + sane(r.duration)});
  }
  void take(const record::Exit& /*r*/, const char* /*start*/) { capture_.processes[process_].exited = true; }
  void take(record::Thread& r, const char* /*start*/) { capture_.threads[thread_].name = std::move(r.name); }
  void take(record::Note& r, const char* /*start*/) { capture_.notes.push_back(std::move(r.text)); }
  void take(record::Stack& r, const char* /*start*/) { capture_.stacks.push_back(std::move(r)); }
  void take(const record::Printed& r, const char* /*start*/) {
    capture_.printed.push_back({sane(r.time), r.text});
  }
  void take(const record::Pause& r, const char* /*start*/) {
    all_.pauses.push_back({sane(r.time), r.begins});
  }
  void take(record::Device& r, const char* /*start*/) { all_.devices.push_back({std::move(r), process_}); }
  void take(const record::Queue& r, const char* /*start*/) { all_.queues.push_back({r, process_}); }
  void take(record::Kernel& r, const char* /*start*/) { all_.kernels.push_back({std::move(r), process_}); }
  void take(const record::BuildEnd& r, const char* /*start*/) { all_.build_ends.push_back(r); }
  void take(const record::KernelLimits& r, const char* /*start*/) { all_.limits.push_back(r); }
  void take(const record::Release& r, const char* /*start*/) { all_.releases.push_back(r); }
  void take(const record::Arguments& r, const char* start) { all_.arguments.emplace_back(r.id, start); }
  void take(const record::DeviceTimes& r, const char* /*start*/) { all_.times.push_back(r); }
  void take(record::Snapshot& r, const char* /*start*/) { all_.snapshots.push_back(std::move(r)); }
  void take(record::Replacement& r, const char* /*start*/) { all_.replacements.push_back(std::move(r)); }

  Gathered& all_;
  Capture& capture_;
  std::map<Id, Index> process_ids_, function_ids_;
  std::map<std::pair<Id, std::uint64_t>, Index> thread_ids_;
  std::array<std::uint16_t, 256> near_functions_{};
  std::vector<ThreadState> states_;
  Index process_ = 0, thread_ = 0;
  Time clock_ = 0;
};

}  // namespace

Gathered gather_records(ChunkFile& file, const Progress& progress) {
  Gathered gathered;
  const std::vector<ChunkFile::Chunk>& chunks = file.record_chunks();
  std::vector<std::optional<std::string_view>> contents;
  std::uint64_t bytes = 0;
  for (const ChunkFile::Chunk& chunk : chunks) {
    progress.report("Unpacking", static_cast<double>(contents.size()) / static_cast<double>(chunks.size()));
    bytes += contents.emplace_back(file.hold(chunk)).value_or("").size();
    gathered.damaged |= !contents.back();
  }
  // Room that stays untouched costs nothing, and growing would copy all that is there.
  gathered.capture.calls.reserve(bytes / 16);
  gathered.capture.launches.reserve(bytes / 48);
  gathered.launch_ids.reserve(bytes / 48);
  gathered.times.reserve(bytes / 64);

  Gatherer gatherer(gathered);
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    progress.report("Reading calls", static_cast<double>(index) / static_cast<double>(chunks.size()));
    if (contents[index]) gatherer.read(chunks[index].header, *contents[index]);
  }
  gatherer.add_open_calls();
  return gathered;
}

}  // namespace clscope::capture
