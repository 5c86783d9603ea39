// The way of a request: a held program, else a binary from memory or disk, else the compiler.
#include <fmt/core.h>

#include <algorithm>

#include "engine/cache/cache_state.h"
#include "engine/console/console.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

// PTX loads in a thousandth of its build time when the driver's own cache has it, and in a third when not.
constexpr double kSlowLoadShare = 0.05;

// It only narrows the search, so it leaves out the source's text, which is compared in full anyway.
std::size_t fingerprint(const ProgramSource& source) {
  const std::hash<std::string> hash;
  return (hash(source.routine) * 31 + hash(source.options)) * 31 + source.source.size();
}

bool is_build_of(const CacheRecord& record, const ProgramSource& source) {
  const BuildIdentity& identity = record.summary.identity;
  return identity.routine == source.routine && identity.precision == source.precision &&
         identity.options == source.options && record.source == source.source;
}

}  // namespace

ProgramCache::State::ProgramPtr ProgramCache::State::find(const Context& context, const ProgramSource& source,
                                                          bool may_compile) {
  if (ProgramPtr program = find_unchanged(context, source)) return program;

  Request request{context, source, scan_includes(source)};
  if (!request.scan.unreadable.empty()) throw BuildError(request.scan.unreadable, {});
  request.identity = {source.routine, source.precision,      context.device_name(), context.driver_identity(),
                      source.options, digest(source.source), request.scan.files};
  std::unique_lock lock(mutex);
  const SlotPtr slot = slot_for(key_of(request.identity));
  if (!request.scan.complete()) {
    lock.unlock();
    request.reason = request.scan.unknown + ", so the program cannot be kept";
    return may_compile ? compile(*slot, request) : nullptr;
  }

  ProgramPtr held = use_held(*slot, context);
  lock.unlock();
  std::unique_lock building(slot->building, std::defer_lock);
  if (!held) {
    if (may_compile) {
      building.lock();
    } else if (!building.try_lock()) {
      return nullptr;
    }
    const std::lock_guard again(mutex);
    held = use_held(*slot, context);  // the thread that we waited for may have built it
  }
  if (held) {
    trace("hit", request.identity, "program in memory");
    return held;
  }
  if (ProgramPtr program = load(*slot, request)) return program;
  if (may_compile && disk.is_marked(slot->key)) {
    trace("wait for", request.identity, "another process is storing it");
    if (on_waiting) on_waiting();
    disk.await(slot->key);
    if (ProgramPtr program = load(*slot, request)) return program;
  }
  return may_compile ? compile(*slot, request) : nullptr;
}

ProgramCache::State::ProgramPtr ProgramCache::State::find_unchanged(const Context& context,
                                                                    const ProgramSource& source) {
  const std::size_t wanted = fingerprint(source);
  std::unique_lock lock(mutex);
  for (auto [at, end] = by_fingerprint.equal_range(wanted); at != end; ++at) {
    Slot& slot = *at->second;
    if (!is_build_of(*slot.record, source)) continue;
    ProgramPtr program = use_held(slot, context);
    if (!program) continue;
    if (verbose) {
      const RecordPtr record = slot.record;
      lock.unlock();
      trace("hit", record->summary.identity, "program in memory");
    }
    return program;
  }
  return nullptr;
}

ProgramCache::State::ProgramPtr ProgramCache::State::use_held(Slot& slot, const Context& context) {
  for (HeldProgram& held : slot.programs) {
    if (held.context != context.handle()() || held.device != context.device()()) continue;
    std::weak_ptr<const void> wrapper = context.lifetime();
    const auto is_same = [&](const auto& known) {
      return !known.owner_before(wrapper) && !wrapper.owner_before(known);
    };
    if (std::ranges::none_of(held.wrappers, is_same)) {
      std::erase_if(held.wrappers, [](const auto& known) { return known.expired(); });
      held.wrappers.push_back(std::move(wrapper));
    }
    ++slot.hits;
    slot.last_use = Clock::now();
    ++counts.from_memory;
    ++revision;
    return held.program;
  }
  return nullptr;
}

ProgramCache::State::ProgramPtr ProgramCache::State::load_record(const Request& request,
                                                                 const CacheRecord& record) const {
  const auto from = [&](const std::string& binary) {
    return std::make_shared<const Program>(Program::load(
        request.context, binary, with_build_mark(request.source.options, request.scan), record.facts));
  };
  try {
    if (!record.machine_code.empty()) return from(record.machine_code);
  } catch (const Error& error) {
    trace("refused machine code of", request.identity, error.what());
  }
  return from(record.binary);
}

ProgramCache::State::ProgramPtr ProgramCache::State::load(Slot& slot, Request& request) {
  const Stopwatch watch;
  fetch_binary(slot);
  std::unique_lock lock(mutex);
  RecordPtr record = slot.record;
  lock.unlock();

  const bool in_memory = record && !record->binary.empty();
  ProgramPtr program;
  std::string fault = "the entry on disk ";
  try {
    if (!in_memory) {
      std::optional<CacheRecord> stored = disk.read(slot.key);
      if (!stored) return nullptr;
      record = std::make_shared<const CacheRecord>(std::move(*stored));
    }
    fault = "the driver refused the cached binary: ";
    program = load_record(request, *record);
  } catch (const Error& error) {
    request.reason = fault + error.what();
    note(request.identity,
         fmt::format("dropped {}, to be rebuilt: {}", request.source.routine, request.reason));
    const std::lock_guard disk_lock(disk_mutex);
    try {
      evict(slot.key, "it is of no use");
    } catch (const Error& stays) {
      note(request.identity, stays.what());
    }
    return nullptr;
  }

  const double milliseconds = watch.milliseconds();
  disk.mark_used(slot.key, Clock::now());
  hold(slot, request, program, record);
  lock.lock();
  const bool was_slow = milliseconds > kSlowLoadShare * record->summary.build_ms;
  if (was_slow && record->machine_code.empty() && is_ptx(record->binary)) slot.unassembled = program;
  ++slot.hits;
  ++counts.from_binary;
  counts.build_ms += milliseconds;
  counts.saved_ms += std::max(0.0, record->summary.build_ms - milliseconds);
  ++revision;
  lock.unlock();
  trace("hit", request.identity,
        fmt::format("binary {}, loaded in {:.1f} ms", in_memory ? "in memory" : "on disk", milliseconds));
  return program;
}

ProgramCache::State::ProgramPtr ProgramCache::State::compile(Slot& slot, Request& request) {
  const ProgramSource& source = request.source;
  if (request.reason.empty()) request.reason = explain_miss(request.identity);
  trace("miss", request.identity, request.reason);

  const auto log = [&](std::string_view text) {
    if (console) console->write(LineKind::Build, request.identity.device, source.routine, text);
  };
  const Stopwatch watch;
  ProgramPtr program;
  try {
    program = std::make_shared<const Program>(Program::compile(
        request.context, source.routine, source.source, with_build_mark(source.options, request.scan),
        request.scan.has_directives ? source.folder : "", request.scan.mentions_printf));
  } catch (const BuildError& error) {
    log(error.what());
    throw;
  }
  const double milliseconds = watch.milliseconds();
  log(program->build_log());

  // An include that was saved during the build would put the new code under the old key.
  const bool keep =
      request.scan.complete() && (!request.scan.has_directives || scan_includes(source) == request.scan);
  if (keep) {
    std::error_code ignored;
    hold(slot, request, program,
         std::make_shared<const CacheRecord>(
             CacheRecord{{request.identity, request.reason, milliseconds},
                         source.source,
                         std::filesystem::absolute(source.folder, ignored).string(),
                         program->facts()}));
  }
  const std::lock_guard lock(mutex);
  ++counts.compiled;
  counts.build_ms += milliseconds;
  ++revision;
  return program;
}

std::string ProgramCache::State::explain_miss(const BuildIdentity& wanted) {
  constexpr std::size_t kMostFilesRead = 64;
  const std::string prefix = routine_prefix(wanted.routine);
  std::multimap<Clock::time_point, BuildIdentity, std::greater<>> by_use;
  for (const EntryFile& file : disk.files(prefix)) {
    if (by_use.size() == kMostFilesRead) break;
    std::optional<CacheSummary> summary = disk.read_summary(file.key);
    // An equal one was stored by another process a moment ago.
    if (summary && summary->identity != wanted) by_use.emplace(file.last_use, std::move(summary->identity));
  }
  {
    const std::lock_guard lock(mutex);
    for (const auto& [key, slot] : slots) {
      if (slot->record && key.starts_with(prefix))
        by_use.emplace(slot->last_use, slot->record->summary.identity);
    }
  }
  std::vector<BuildIdentity> earlier;
  earlier.reserve(by_use.size());
  for (auto& [time, identity] : by_use) earlier.push_back(std::move(identity));
  return reason_for_miss(wanted, earlier);
}

void ProgramCache::State::hold(Slot& slot, const Request& request, ProgramPtr program, RecordPtr record) {
  Released released;
  const std::lock_guard lock(mutex);
  if (!slot.record && !request.scan.has_directives)
    by_fingerprint.emplace(fingerprint(request.source), &slot);
  if (record->binary.empty()) slot.unfetched = program;
  slot.record = std::move(record);
  slot.programs.push_back({request.context.handle()(),
                           request.context.device()(),
                           std::move(program),
                           {request.context.lifetime()}});
  slot.last_use = Clock::now();
  trim_memory(released);
}

}  // namespace clscope
