#include "engine/capture/views/chrome_trace.h"

#include <fmt/format.h>

#include "engine/capture/views/lanes.h"
#include "engine/capture/views/wording.h"
#include "engine/opencl/status.h"
#include "engine/system/files/file_replacement.h"
#include "engine/text/json.h"

namespace clscope::capture {
namespace {

// Above every thread id that Linux gives.
constexpr std::uint64_t kFirstQueueTrack = 5'000'000;

std::string microseconds(Time time) { return fmt::format("{}.{:03}", time / 1000, time % 1000); }

class TraceWriter {
 public:
  TraceWriter(const Capture& capture, const std::filesystem::path& path, const Progress& progress)
      : capture_(capture), file_(path), progress_(progress) {}

  void write() {
    for (const Process& process : capture_.processes) {
      if (process.system_id != 0)
        name("process_name", fmt::format(R"("pid":{})", process.system_id), process.name);
    }
    for (const Lane& lane : lanes_of(capture_)) write_lane(lane);
    const std::uint32_t first =
        capture_.calls.empty() ? 0 : capture_.process(capture_.calls.front()).system_id;
    for (const MemoryStep& step : memory_steps(capture_))
      event(R"("name":"Device memory","ph":"C","pid":{},"ts":{},"args":{{"bytes":{}}})", first,
            microseconds(step.time), step.bytes);
    file_.write(text_ + "\n]}\n");
    file_.commit(Durable::No);
  }

 private:
  template <class... T>
  void event(fmt::format_string<T...> format, T&&... values) {
    text_ += events_++ == 0 ? "\n{" : ",\n{";
    fmt::format_to(std::back_inserter(text_), format, std::forward<T>(values)...);
    text_ += '}';
    if (text_.size() < 1 << 20) return;
    progress_.report("Writing the trace");
    file_.write(std::exchange(text_, {}));
  }

  void name(std::string_view kind, const std::string& place, const std::string& text) {
    event(R"("name":"{}","ph":"M",{},"args":{{"name":{}}})", kind, place, json_string(text));
  }

  const Command& command_of(Item item) const {
    if (item.kind == Item::Kind::Launch) return capture_.launches[item.index];
    return (item.kind == Item::Kind::Transfer ? capture_.transfers : capture_.snapshot_reads)[item.index];
  }

  // A thread's calls nest, so its rows share a track. Commands that overlap need one each.
  void write_lane(const Lane& lane) {
    for (const std::vector<Item>& row : lane.rows) {
      const bool is_thread = lane.thread != kNone;
      const Index process = is_thread ? capture_.threads[lane.thread].process
                                      : capture_.queues[command_of(row.front()).queue].process;
      const std::string place =
          fmt::format(R"("pid":{},"tid":{})", capture_.processes[process].system_id,
                      is_thread ? capture_.threads[lane.thread].system_id : next_track_++);
      name("thread_name", place, is_thread ? lane.subtitle : lane.title + ": " + lane.subtitle);
      for (const Item item : row) write_item(lane, item, place);
    }
  }

  std::string details_of(Item item) const {
    if (item.kind == Item::Kind::Call) {
      const Call& call = capture_.calls[item.index];
      return fmt::format(R"("id":{},"status":"{}","arguments":{})", item.index + 1,
                         call.returned() ? status_name(call.status) : "never returned",
                         json_string(arguments_text(capture_, call)));
    }
    if (item.kind == Item::Kind::Transfer)
      return fmt::format(R"("id":{},"bytes":{})", item.index + 1, capture_.transfers[item.index].bytes);
    if (item.kind != Item::Kind::Launch) return {};
    const record::Launch launch = Capture::details(capture_.launches[item.index]);
    return fmt::format(R"("id":{},"global":"{}","local":"{}")", item.index + 1,
                       sizes_text(launch.global, launch.dimensions),
                       sizes_text(launch.local, launch.dimensions));
  }

  void write_item(const Lane& lane, Item item, const std::string& place) {
    constexpr std::array kCategories{"call", "kernel", "transfer", "clscope", "clscope"};
    const Span span = span_of(capture_, lane, item);
    event(R"("name":{},"cat":"{}","ph":"X",{},"ts":{},"dur":{},"args":{{{}}})",
          json_string(label_of(capture_, item)), kCategories.at(static_cast<std::size_t>(item.kind)), place,
          microseconds(span.start), microseconds(span.length()), details_of(item));
    const Item other = counterpart_of(capture_, item);
    const bool is_call = item.kind == Item::Kind::Call;
    if (other.index == kNone || !command_of(is_call ? other : item).timed()) return;
    event(R"("name":"enqueue","cat":"flow","ph":{},{},"ts":{},"id":{})",
          is_call ? R"("s")" : R"("f","bp":"e")", place, microseconds(span.start),
          (is_call ? item : other).index + 1);
  }

  const Capture& capture_;
  FileReplacement file_;
  const Progress& progress_;
  std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
  std::uint64_t events_ = 0;
  std::uint64_t next_track_ = kFirstQueueTrack;
};

}  // namespace

void write_chrome_trace(const Capture& capture, const std::filesystem::path& path, const Progress& progress) {
  if (is_capture(path)) throw Error(path.string() + " is a capture, so no trace is written over it");
  TraceWriter(capture, path, progress).write();
}

}  // namespace clscope::capture
