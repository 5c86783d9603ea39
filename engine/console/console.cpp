#include "engine/console/console.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "engine/system/process/standard_output.h"

namespace clscope {
namespace {

// A thread that waits for it holds the turnstile, so one that writes a flood cannot take it back first, again
// and again, and leave the window standing.
class FairMutex {
 public:
  void lock() {
    const std::lock_guard first_in_line(turnstile_);
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex turnstile_;
  std::mutex mutex_;
};

std::size_t footprint(const ConsoleLine& line) {
  constexpr std::size_t kBookkeeping = 128;  // the allocator's headers, the shared count and the pointers
  return sizeof(ConsoleLine) + kBookkeeping + line.device.capacity() + line.kernel.capacity() +
         line.text.capacity();
}

std::size_t initial_printf_buffer() {
  std::size_t bytes = 0;
  if (const char* text = std::getenv("CLSCOPE_PRINTF_BUFFER")) {
    const char* end = text + std::strlen(text);
    if (std::from_chars(text, end, bytes).ptr != end) bytes = 0;
  }
  return bytes == 0 ? kDefaultPrintfBufferBytes : bytes;
}

// Where to cut a line that is too long, without splitting a UTF-8 character.
std::size_t cut_position(std::string_view text) {
  std::size_t cut = Console::kLongestLine;
  while (cut > Console::kLongestLine - 3 && (text[cut] & 0xC0) == 0x80) --cut;
  return cut;
}

}  // namespace

std::string_view kind_name(LineKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"printf", "build", "driver", "cache"};
  return kNames.at(static_cast<std::size_t>(kind));
}

// All members but `capture` are guarded by `mutex`. The capture's own lock comes before it.
struct Console::State {
  void push(ConsoleLine line) {
    line.number = end++;
    for (const auto& [id, listener] : listeners) listener(line);
    bytes += footprint(*lines.emplace_back(std::make_shared<const ConsoleLine>(std::move(line))));
    for (; bytes > memory_limit; ++dropped) {
      bytes -= footprint(*lines.front());
      lines.pop_front();
    }
  }

  void push_text(const ConsoleLine& origin, std::string_view text, bool ended) {
    push({origin.kind, origin.device, origin.kernel, std::string(text), ended});
  }

  // Adds the lines that `more` completes, and leaves the rest in `open`.
  void append(ConsoleLine& open, std::string_view more) {
    while (!more.empty()) {
      const std::size_t length = std::min({more.find('\n'), more.size(), kLongestLine});
      open.text += more.substr(0, length);
      more.remove_prefix(length);
      while (open.text.size() > kLongestLine) {
        const std::size_t cut = cut_position(open.text);
        push_text(open, std::string_view(open.text).substr(0, cut), false);
        open.text.erase(0, cut);
      }
      if (more.starts_with('\n')) {
        more.remove_prefix(1);
        push_text(open, open.text, true);
        open.text.clear();
      }
    }
  }

  void close(ConsoleLine& open) {
    if (!open.text.empty()) push_text(open, open.text, false);
    open.text.clear();
  }

  void stream(LineKind kind, std::string_view device, std::string_view kernel, std::string_view more) {
    auto open = std::ranges::find_if(
        unfinished, [&](const ConsoleLine& line) { return line.kind == kind && line.device == device; });
    if (open == unfinished.end()) open = unfinished.insert(open, {kind, std::string(device)});
    if (open->kernel != kernel) {
      close(*open);
      open->kernel = kernel;
    }
    append(*open, more);
  }

  // Takes the lock for a few hundred lines at a time, so that a reader never waits for a whole flood.
  template <class Add>
  void in_turns(std::string_view text, const Add& add) {
    constexpr std::size_t kBytesPerTurn = 4096;
    do {
      const std::size_t line_end = text.find('\n', kBytesPerTurn);
      const std::string_view part = line_end == std::string_view::npos ? text : text.substr(0, line_end + 1);
      text.remove_prefix(part.size());
      const std::lock_guard lock(mutex);
      add(part);
    } while (!text.empty());
  }

  // Standard output has no labels: it is taken for the printf of the latest kernel that is still running.
  void captured(std::string_view text) {
    in_turns(text, [this](std::string_view part) {
      if (printing.empty()) return stream(LineKind::Driver, "", "", part);
      stream(LineKind::Printf, printing.back(), last_kernel[printing.back()], part);
    });
  }

  std::size_t memory_limit = 0;
  std::atomic<std::size_t> printf_buffer = initial_printf_buffer();
  FairMutex mutex;
  std::deque<LinePtr> lines;
  std::size_t bytes = 0;
  std::uint64_t end = 0;
  std::uint64_t dropped = 0;
  std::vector<ConsoleLine> unfinished;
  std::map<int, Listener> listeners;
  int last_listener = 0;
  std::vector<DeviceRoute> routes;
  std::vector<std::string> printing;               // devices
  std::map<std::string, std::string> last_kernel;  // by device
  std::unique_ptr<StandardOutputCapture> capture;
};

Console::Console(std::size_t memory_limit) : state_(std::make_unique<State>()) {
  state_->memory_limit = memory_limit;
}

Console::~Console() {
  state_->capture.reset();
  end_streams();
}

void Console::write(LineKind kind, std::string_view device, std::string_view kernel,
                    std::string_view message) {
  if (message.empty()) return;
  ConsoleLine open{kind, std::string(device), std::string(kernel)};
  const std::lock_guard lock(state_->mutex);
  state_->append(open, message);
  if (!message.ends_with('\n')) state_->append(open, "\n");
}

void Console::stream(LineKind kind, std::string_view device, std::string_view kernel,
                     std::string_view bytes) {
  state_->in_turns(bytes, [&](std::string_view part) { state_->stream(kind, device, kernel, part); });
}

void Console::end_streams() {
  if (state_->capture) state_->capture->drain();
  const std::lock_guard lock(state_->mutex);
  for (ConsoleLine& open : state_->unfinished) state_->close(open);
}

void Console::add(ConsoleLine line) {
  const std::lock_guard lock(state_->mutex);
  state_->push(std::move(line));
}

int Console::add_listener(Listener listener) {
  const std::lock_guard lock(state_->mutex);
  state_->listeners[++state_->last_listener] = std::move(listener);
  return state_->last_listener;
}

void Console::remove_listener(int id) {
  const std::lock_guard lock(state_->mutex);
  state_->listeners.erase(id);
}

Console::Batch Console::read(std::uint64_t from, std::size_t most) const {
  const std::lock_guard lock(state_->mutex);
  Batch batch{
      .first_held = state_->end - state_->lines.size(), .end = state_->end, .dropped = state_->dropped};
  from = std::clamp(from, batch.first_held, batch.end);
  const auto first = state_->lines.begin() + static_cast<std::ptrdiff_t>(from - batch.first_held);
  batch.lines.assign(first,
                     first + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(most, batch.end - from)));
  return batch;
}

std::string Console::text(LineKind kind) const {
  std::string text;
  for (const LinePtr& line : read().lines) {
    if (line->kind == kind) text.append(line->text).append(line->ended ? "\n" : "");
  }
  return text;
}

void Console::clear() {
  std::deque<LinePtr> freed_after_the_lock;
  const std::lock_guard lock(state_->mutex);
  freed_after_the_lock.swap(state_->lines);
  state_->bytes = 0;
  state_->dropped = 0;
}

std::size_t Console::memory_bytes() const {
  const std::lock_guard lock(state_->mutex);
  return state_->bytes;
}

void Console::capture_standard_output() {
  if (state_->capture) return;
  state_->capture = std::make_unique<StandardOutputCapture>(
      [state = state_.get()](std::string_view text) { state->captured(text); });
}

void Console::set_printf_buffer_bytes(std::size_t bytes) {
  state_->printf_buffer = bytes == 0 ? kDefaultPrintfBufferBytes : bytes;
}

std::size_t Console::printf_buffer_bytes() const { return state_->printf_buffer; }

std::vector<Console::DeviceRoute> Console::routes() const {
  const std::lock_guard lock(state_->mutex);
  return state_->routes;
}

void Console::context_created(std::string_view device, PrintfRoute route) {
  const std::lock_guard lock(state_->mutex);
  std::erase_if(state_->routes, [&](const DeviceRoute& known) { return known.device == device; });
  state_->routes.push_back({std::string(device), route});
}

void Console::printing_starts(std::string_view device, std::string_view kernel) {
  if (state_->capture) state_->capture->drain();
  const std::lock_guard lock(state_->mutex);
  std::erase(state_->printing, device);
  state_->last_kernel[state_->printing.emplace_back(device)] = kernel;
}

void Console::printing_ended(std::string_view device) {
  if (state_->capture) state_->capture->drain();
  const std::lock_guard lock(state_->mutex);
  std::erase(state_->printing, device);
  for (ConsoleLine& open : state_->unfinished) {
    if (open.kind == LineKind::Printf && open.device == device) state_->close(open);
  }
}

void Console::printed(std::string_view device, std::string_view text) {
  state_->in_turns(text, [&](std::string_view part) {
    state_->stream(LineKind::Printf, device, state_->last_kernel[std::string(device)], part);
  });
}

void Console::driver_said(std::string_view device, std::string_view message) {
  write(LineKind::Driver, device, "", message);
}

}  // namespace clscope
