#include "app/cli/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "engine/job/stopwatch.h"
#include "engine/system/process/standard_output.h"
#include "engine/system/process/terminal.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

constexpr double kFirstDrawMs = 300;
constexpr double kRedrawMs = 80;
constexpr int kBarCells = 24;
constexpr std::string_view kEraseLine = "\r\x1b[K";

struct Streams {
  std::mutex mutex;
  Stopwatch since_start;
  double next_draw_ms = kFirstDrawMs;
  int frame = 0;
  bool bar_shown = false;
} streams;

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void erase_bar() {
  if (streams.bar_shown) write_error_stream(kEraseLine);
  streams.bar_shown = false;
}

std::string bar_text(double fraction, int frame) {
  std::string cells(kBarCells, ' ');
  if (fraction < 0) return "[" + cells.replace(frame % (kBarCells - 2), 3, "===") + "]     ";
  fraction = std::min(fraction, 1.0);
  std::fill_n(cells.begin(), static_cast<int>(fraction * kBarCells), '=');
  return fmt::format("[{}] {:3.0f}%", cells, fraction * 100);
}

}  // namespace

void print(std::string_view text) {
  const std::scoped_lock lock(streams.mutex);
  erase_bar();
  write_standard_output(text);
}

void print_note(std::string_view text) {
  const std::scoped_lock lock(streams.mutex);
  erase_bar();
  write_error_stream(printable(text) + (text.ends_with('\n') ? "" : "\n"));
}

void warn(std::string_view text) { print_note(fmt::format("warning: {}", text)); }

void show_progress(std::string_view stage, double fraction) {
  static const int columns = error_terminal_columns();
  if (columns == 0) return;
  const std::scoped_lock lock(streams.mutex);
  const double now = streams.since_start.milliseconds();
  if (now < streams.next_draw_ms) return;
  streams.next_draw_ms = now + kRedrawMs;
  const std::string line = bar_text(fraction, streams.frame++) + " " + printable_line(stage);
  write_error_stream(std::string(kEraseLine) + valid_utf8(line.substr(0, columns - 1)));
  streams.bar_shown = true;
}

void clear_progress() {
  const std::scoped_lock lock(streams.mutex);
  erase_bar();
}

}  // namespace clscope::cli
