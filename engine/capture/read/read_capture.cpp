#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "engine/capture/read/chunk_file.h"
#include "engine/capture/read/gathered.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

Time last_call_time(const Capture& capture) {
  Time last = 0;
  for (const Call& call : capture.calls) last = std::max(last, call.start + std::max<Time>(call.duration, 0));
  return last;
}

void find_gaps(Capture& capture, std::vector<record::Pause> pauses, const FileHeader& header,
               Time last_call) {
  std::vector<Span>& gaps = capture.gaps;
  if (header.from > 0) gaps.push_back({0, std::min(sane(header.from), capture.end)});
  std::ranges::stable_sort(pauses, {}, &record::Pause::time);
  for (std::size_t index = 0; index < pauses.size(); ++index) {
    if (pauses[index].begins)
      gaps.push_back({pauses[index].time, index + 1 < pauses.size()
                                              ? pauses[index + 1].time
                                              : std::max(capture.end, pauses[index].time)});
  }
  if (header.until < capture.end) gaps.push_back({sane(header.until), capture.end});
  if (header.state > State::Stopped || capture.file->is_cut()) gaps.push_back({last_call, capture.end});
  std::ranges::sort(gaps, {}, &Span::end);
}

bool may_print(const Capture& capture, Index index) try {
  const Build& build = capture.builds[index];
  const auto mentions = [&](const Digest& text) {
    return capture.blob(text).find("printf") != std::string::npos;
  };
  return build.facts.kind == ProgramKind::Linked || mentions(build.facts.program) ||
         std::ranges::any_of(build.facts.headers, mentions, &Header::text);
} catch (const Error&) {
  return true;
}

void note_missing_printf(Capture& capture) {
  if (std::ranges::all_of(capture.devices, &record::Device::printf_seen) || !capture.printed.empty()) return;
  std::set<Index> seen;
  for (const Launch& launch : capture.launches) {
    const record::Device* device = capture.device(launch);
    const Index build = capture.kernel(launch).build;
    if (device == nullptr || device->printf_seen || build == kNone || !seen.insert(build).second ||
        !may_print(capture, build))
      continue;
    capture.printf_missing = true;
    capture.notes.push_back(
        fmt::format("What kernels printed on {} was not recorded: that driver's output cannot be told from "
                    "the program's own.",
                    device->name));
    return;
  }
}

void add_notes(Capture& capture, bool damaged) {
  const FileHeader& header = capture.file->header();
  std::vector<std::string>& notes = capture.notes;
  if (capture.file->is_cut()) {
    notes.emplace_back("The file is cut off. This is the part before the cut.");
  } else if (damaged || capture.file->is_damaged()) {
    notes.emplace_back("Parts of the file are damaged, and were left out.");
  }
  const char* cause = header.state == State::CannotWrite
                          ? "the file could not be written, as when its disk is full"
                      : header.state == State::OutOfMemory ? "the program's memory ran out"
                                                           : nullptr;
  const std::string lost =
      fmt::format("The program ran on, and {} went unrecorded.", format_count(header.dropped, "later call"));
  if (header.state == State::SizeLimit)
    notes.push_back(fmt::format("The recording ended at its size limit (--max-size {}, or ulimit -f). {}",
                                format_bytes(header.size_limit), lost));
  if (cause != nullptr)
    notes.push_back(fmt::format("The recording ended early, because {}. {}", cause, lost));
  if (!capture.exit && !capture.live)
    notes.emplace_back("clscope was ended before the program, so the program's exit is not known.");

  const auto missed =
      std::ranges::count_if(capture.snapshots, [](const Snapshot& snapshot) { return !snapshot.usable(); });
  if (const auto first = std::ranges::find_if_not(capture.snapshots, &Snapshot::usable); missed > 0) {
    notes.push_back(fmt::format("{} could not be taken; for the first, {}.",
                                format_count(static_cast<std::uint64_t>(missed), "snapshot"),
                                first->failure));
  }
  const auto unusable = std::ranges::find_if(
      capture.launches, [](const Launch& launch) { return launch.finished && !launch.timed(); });
  if (unusable != capture.launches.end() && std::ranges::none_of(capture.launches, &Launch::timed))
    notes.emplace_back("The driver's time stamps are unusable, so there are no device times.");
  note_missing_printf(capture);
}

CapturePtr read_anew(const std::filesystem::path& path, const Progress& progress) {
  const auto file = std::make_shared<ChunkFile>(path, progress);
  const FileHeader& header = file->header();
  Gathered gathered = gather_records(*file, progress);
  Capture& capture = gathered.capture;
  if (capture.command.empty() && capture.calls.empty() && !file->is_live())
    throw Error(fmt::format("{} is {}, and none of its calls can be read", path.string(),
                            file->is_cut() ? "cut off" : "damaged"));
  capture.path = path;
  capture.file = file;
  capture.live = file->is_live();
  capture.state = std::min(header.state, State::OutOfMemory);
  capture.device_times = header.device_times != 0;
  capture.replaces_kernels = header.replaces_kernels != 0;
  capture.program_id = header.program_id;
  capture.dropped = header.dropped;
  if (header.ended != kNever) capture.exit = Exit{header.exit_status, header.exit_signal};
  const Time last_call = last_call_time(capture);
  capture.end = std::max(last_call, capture.exit ? sane(header.ended) : 0);

  progress.report("Linking calls");
  link_records(gathered);
  for (const Launch& launch : capture.launches) capture.end = std::max(capture.end, launch.end);
  for (const Transfer& transfer : capture.transfers) capture.end = std::max(capture.end, transfer.end);
  find_gaps(capture, std::move(gathered.pauses), header, last_call);
  add_notes(capture, gathered.damaged && !capture.live);
  return std::make_shared<const Capture>(std::move(capture));
}

}  // namespace

CapturePtr read_capture(const std::filesystem::path& path, const Progress& progress) {
  // Each of a capture's tables is loaded by itself, while the page or the command holds the capture.
  static std::mutex mutex;
  static std::weak_ptr<const Capture> latest;
  std::unique_lock lock(mutex);
  if (CapturePtr held = latest.lock(); held != nullptr && held->path == path && held->file->is_final_at(path))
    return held;
  lock.unlock();
  CapturePtr capture = read_anew(path, progress);
  lock.lock();
  latest = capture;
  return capture;
}

}  // namespace clscope::capture
