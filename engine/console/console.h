// Kernel printf, build logs, driver messages and cache notes as one bounded stream of lines.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/opencl/driver_output.h"
#include "engine/text/utf8.h"

namespace clscope {

enum class LineKind : std::uint8_t { Printf, Build, Driver, Cache };

// "printf", "build", "driver" or "cache"
std::string_view kind_name(LineKind kind);

struct ConsoleLine {
  LineKind kind = LineKind::Driver;
  std::string device;
  std::string kernel;  // on build and cache lines, the routine
  std::string text;    // the bytes as they came, without the line end; not always UTF-8
  bool ended = true;   // false where no line end followed, so that the exact output can be put together
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
  std::uint64_t number = 0;  // counts all lines of its console, from 0
};
using LinePtr = std::shared_ptr<const ConsoleLine>;

// Safe from many threads. When it is full, the oldest lines are dropped and counted.
class Console final : public DriverOutput {
 public:
  static constexpr std::size_t kDefaultMemoryLimit = std::size_t{64} << 20;
  static constexpr std::size_t kLongestLine = 16384;  // longer ones are cut into pieces

  explicit Console(std::size_t memory_limit = kDefaultMemoryLimit);
  ~Console() override;

  // A whole message of one or more lines.
  void write(LineKind kind, std::string_view device, std::string_view kernel, std::string_view message);
  // A piece of a stream: an unfinished line waits for the next piece of the same kind and device.
  void stream(LineKind kind, std::string_view device, std::string_view kernel, std::string_view bytes);
  // Adds the unfinished lines as they are.
  void end_streams();
  // One line as it is, such as from a child process's console.
  void add(ConsoleLine line);

  // A listener sees each new line in order, on the writer's thread. It must not call the console.
  using Listener = std::function<void(const ConsoleLine&)>;
  int add_listener(Listener listener);
  void remove_listener(int id);

  struct Batch {
    std::vector<LinePtr> lines;
    std::uint64_t first_held = 0;  // the number of the oldest line that the console still has
    std::uint64_t end = 0;         // the number that the next line will get
    std::uint64_t dropped = 0;     // since the last clear()
  };
  // Up to `most` lines, from number `from` or the oldest held.
  Batch read(std::uint64_t from = 0, std::size_t most = SIZE_MAX) const;
  // The held lines of one kind, with their line ends.
  std::string text(LineKind kind) const;
  void clear();
  std::size_t memory_bytes() const;

  // Takes over file descriptor 1 until the console's end, for one console of a process at a time.
  // From then on results go out through write_standard_output() of engine/system/process/standard_output.h.
  void capture_standard_output();

  // Applies to contexts created afterwards. It starts at $CLSCOPE_PRINTF_BUFFER (bytes), else 4 MiB.
  void set_printf_buffer_bytes(std::size_t bytes);
  std::size_t printf_buffer_bytes() const override;

  struct DeviceRoute {
    std::string device;
    PrintfRoute route;
  };
  // Of the devices that have had a context, the latest last.
  std::vector<DeviceRoute> routes() const;

  void context_created(std::string_view device, PrintfRoute route) override;
  void printing_starts(std::string_view device, std::string_view kernel) override;
  void printing_ended(std::string_view device) override;
  void printed(std::string_view device, std::string_view text) override;
  void driver_said(std::string_view device, std::string_view message) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
